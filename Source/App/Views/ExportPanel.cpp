#include "App/Views/ExportPanel.h"

#include "App/Paths.h"
#include "App/Views/Layout.h"
#include "Plots/Scale.h"

namespace sincere
{
namespace
{
constexpr std::array exportDepths { std::pair { SampleFormat::pcm16, "16-bit, dithered" },
                                    std::pair { SampleFormat::pcm24, "24-bit" },
                                    std::pair { SampleFormat::float32, "32-bit float" } };

/// Those that delivery specifications name.
constexpr std::array exportCeilingsDb { -0.1, -0.3, -1.0, -2.0, -3.0, -6.0, -9.0, -10.0 };

/// The first item of those two lists leaves the choice to the bounce.
constexpr int firstListedId = 2;

constexpr int exportRowHeight = 28, exportRowGap = 6;
} // namespace

ExportPanel::ExportPanel()
{
    setTitle ("Export");
    setFocusContainerType (FocusContainerType::keyboardFocusContainer);
    addChildren (*this, { &name, &browse, &container, &depth, &ceiling, &content, &remark, &cancel, &confirm });
    for (auto* box : { &container, &depth, &ceiling, &content })
    {
        box->setTitle (box->getName());
        box->onChange = [this] { review(); };
    }

    depth.addItem ("as the input", 1);
    for (const auto& entry : exportDepths)
        depth.addItem (entry.second, depth.getNumItems() + 1);
    ceiling.addItem ("none", 1);
    for (const auto db : exportCeilingsDb)
        ceiling.addItem (plot::fixedText (db, 1) + " dBTP", ceiling.getNumItems() + 1);
    ceiling.setTooltip ("A result with a higher true peak is turned down as a whole. Nothing is limited.");
    content.addItemList ({ "the result", "only what was removed" }, 1);
    for (auto* box : { &depth, &ceiling })
        box->setSelectedId (1, juce::dontSendNotification);

    name.setTitle (name.getName());
    name.setFont (palette::font());
    name.setIndents (Look::fieldPadding, 7);
    name.onTextChange = [this] { followName(); };
    name.onEscapeKey = cancel.onClick = [this] { setVisible (false); };

    // Replacing a file takes a click on the button that says so.
    name.onReturnKey = [this]
    {
        followName();
        if (confirm.isEnabled() && ! choices().replace)
            confirm.onClick();
    };
    container.onChange = [this]
    { setOutput (outputFile().withFileExtension (extensions[container.getSelectedItemIndex()])); };
    browse.onClick = [this] { onBrowse (outputFile()); };
    confirm.onClick = [this]
    {
        auto chosen = choices();
        chosen.replace = chosen.replace && confirm.getButtonText() == "Replace";
        setVisible (false);
        onExport (chosen);
    };
    remark.setTitle ("Warning");
    remark.setBorderSize ({});
    remark.setMinimumHorizontalScale (1.0f);
    remark.setColour (juce::Label::textColourId, palette::warning);
    setSize (500, 296);
}

void ExportPanel::showFor (const juce::File& recording, const AudioInfo& info, Listen listen)
{
    input = recording;
    extensions = { ".wav", ".flac", ".aiff", ".caf", ".w64" };
    container.clear (juce::dontSendNotification);
    for (const auto& extension : extensions)
        container.addItem (extension.substring (1).toUpperCase(), container.getNumItems() + 1);

    const auto ownExtension = input.getFileExtension().toLowerCase();
    const auto canRemux = info.track != nullptr && mediaContainerFor (pathOf (input));
    if (canRemux)
    {
        extensions.add (ownExtension);
        container.addItem (ownExtension.substring (1).toUpperCase() + ", with only its sound replaced",
                           extensions.size());
    }

    content.setSelectedItemIndex (static_cast<int> (listen), juce::dontSendNotification);
    const auto isWritable = canRemux || containerForExtension (pathOf (input)) != Container::other;
    setOutput (input.getParentDirectory().getNonexistentChildFile (
        input.getFileNameWithoutExtension() + (listen == Listen::removed ? "-removed" : "-sincere"),
        isWritable ? input.getFileExtension() : ".wav"));
    setVisible (true);
    if (isShowing())
        name.grabKeyboardFocus();
}

void ExportPanel::setOutput (const juce::File& file)
{
    const auto isBeside = file.getParentDirectory() == input.getParentDirectory();
    name.setText (isBeside ? file.getFileName() : file.getFullPathName(), false);
    name.selectAll();
    followName();
}

juce::File ExportPanel::outputFile() const
{
    const auto typed = input.getSiblingFile (name.getText().trim());
    return typed.getFileExtension().isEmpty() && ! typed.isDirectory()
               ? typed.withFileExtension (extensions[std::max (container.getSelectedItemIndex(), 0)])
               : typed;
}

ExportChoices ExportPanel::choices() const
{
    ExportChoices chosen { pathOf (outputFile()), outputFile().exists() };
    if (const auto index = depth.getSelectedId() - firstListedId; index >= 0)
        chosen.format = exportDepths[index].first;
    if (const auto index = ceiling.getSelectedId() - firstListedId; index >= 0)
        chosen.ceilingDb = exportCeilingsDb[index];
    chosen.listen = static_cast<Listen> (content.getSelectedItemIndex());
    return chosen;
}

void ExportPanel::followName()
{
    const auto extension = outputFile().getFileExtension().toLowerCase();
    container.setSelectedItemIndex (extensions.indexOf (extension == ".aif" ? ".aiff" : extension),
                                    juce::dontSendNotification);
    review();
}

void ExportPanel::review()
{
    const auto chosen = choices();
    const auto type = mediaContainerFor (chosen.output).value_or (containerForExtension (chosen.output));
    const auto fileName = outputFile().getFileName();

    juce::String refusal;
    if (outputFile() == input)
        refusal = "That is the input, which is never replaced.";
    else if (outputFile().isDirectory())
        refusal = "Give the file a name.";
    else if (! outputFile().getParentDirectory().isDirectory())
        refusal = "There is no folder " + outputFile().getParentDirectory().getFullPathName() + ".";
    else if (type == Container::other)
        refusal = "Choose a format: " + outputFile().getFileExtension() + " cannot be written.";
    else if (chosen.format && ! canHold (type, *chosen.format))
        refusal = palette::fromUtf8 (nameOf (type)) + " cannot hold " + depth.getText() + ".";

    juce::StringArray warnings;
    if (chosen.listen == Listen::removed)
        warnings.add ("This writes only the noise and damage that were removed, not the mended recording.");
    if (chosen.replace)
        warnings.add (fileName + " exists, and will be replaced.");

    remark.setText (refusal.isEmpty() ? warnings.joinIntoString (" ") : refusal, juce::dontSendNotification);
    confirm.setEnabled (refusal.isEmpty());
    confirm.setButtonText (chosen.replace ? "Replace" : "Export");
    confirm.setColour (juce::TextButton::buttonOnColourId, warnings.isEmpty() ? palette::accent : palette::warning);
    confirm.setToggleState (refusal.isEmpty(), juce::dontSendNotification);
    repaint();
}

void ExportPanel::paint (juce::Graphics& g)
{
    paintFloatingPanel (g, *this);
    paintHeading (g, "Export to " + outputFile().getParentDirectory().getFullPathName(),
                  getLocalBounds().reduced (RowLayout::apart, 8).withHeight (headingHeight));
}

void ExportPanel::resized()
{
    auto bounds = getLocalBounds().reduced (RowLayout::apart).withTrimmedTop (headingHeight);
    const auto nextRow = [&]
    { return bounds.removeFromTop (exportRowHeight + exportRowGap).withHeight (exportRowHeight); };

    RowLayout top { nextRow() };
    top.fromRight (browse, 84, exportRowGap);
    name.setBounds (top.rest);
    for (auto* box : { &container, &depth, &ceiling, &content })
        box->setBounds (nextRow());

    RowLayout buttons { bounds.removeFromBottom (exportRowHeight) };
    buttons.fromRight (confirm, 96, exportRowGap);
    buttons.fromRight (cancel, 84);
    remark.setBounds (bounds.withTrimmedBottom (exportRowGap));
}
} // namespace sincere
