#include "App/Views/Recording/FindingsPanel.h"

#include "App/Views/Layout.h"
#include "Editor/Widgets/Words.h"
#include "Plots/Scale.h"

namespace sincere
{
namespace
{
constexpr int findingsPadding = 10, applyHeight = 28;

void addParagraph (juce::AttributedString& words, const juce::String& text, juce::Colour colour)
{
    if (words.getText().isNotEmpty())
        words.append ("\n \n", palette::font (4.0f), colour);
    words.append (text, palette::font (13.5f), colour);
    words.setLineSpacing (1.5f);
}

juce::String figureText (const char* before, std::optional<double> value, const char* after)
{
    return value ? before + plot::fixedText (*value, 1) + after : std::string();
}
} // namespace

FindingsPanel::FindingsPanel (Workbench& shown) : bench (shown)
{
    setTitle ("Found");
    addChildren (*this, { &apply });
    apply.setVisible (false);
    apply.onClick = [this] { bench.applySuggestion(); };
}

juce::AttributedString FindingsPanel::describeOutcome() const
{
    juce::AttributedString text;
    try
    {
        const auto& found = bench.inspection().result();
        for (const auto& problem : found.problems)
            addParagraph (text, capitalised (problem.words), palette::text);
        if (found.problems.empty())
            addParagraph (text, "No noise, hum, clipping, dropouts or clicks that need mending.", palette::text);
        if (found.peakDb)
            addParagraph (
                text,
                dotted ({ figureText ("Peak ", found.peakDb, " dBFS"), figureText ("", found.loudnessLufs, " LUFS") }),
                palette::dimText);
    }
    catch (const std::exception& error)
    {
        addParagraph (text, warningFrom (error, "It could not be inspected: ").text, palette::warning);
    }
    return text;
}

void FindingsPanel::show (juce::AttributedString text)
{
    if (text.getText() == words.getText())
        return;
    words = std::move (text);
    setDescription (words.getText());
    laidOutWidth = 0;
    repaint();
}

void FindingsPanel::refresh()
{
    const auto& task = bench.inspection();
    if (! task.hasEnded())
    {
        juce::AttributedString text;
        addParagraph (text, "Inspecting, " + juce::String (juce::roundToInt (100.0 * task.progress())) + " %",
                      palette::dimText);
        return show (text);
    }

    if (! std::exchange (hasOutcome, true))
    {
        show (describeOutcome());
        juce::StringArray options;
        for (const auto& option : task.hasResult() ? task.result().options : std::vector<std::string>())
            options.add (option);
        apply.setVisible (! options.isEmpty());
        apply.setTooltip ("Sets the controls as " + options.joinIntoString (" ") + " would (S).");
    }

    const auto canApply = bench.canApplySuggestion();
    apply.setEnabled (canApply);
    apply.setToggleState (canApply, juce::dontSendNotification);
    apply.setButtonText (canApply ? "Apply suggestion" : "Suggestion applied");
}

int FindingsPanel::heightFor (int width)
{
    if (std::exchange (laidOutWidth, width) != width)
        layout.createLayout (words, static_cast<float> (width - 2 * findingsPadding));
    return headingHeight + juce::roundToInt (layout.getHeight()) + 2 * findingsPadding
           + (apply.isVisible() ? applyHeight + findingsPadding : 0);
}

void FindingsPanel::paint (juce::Graphics& g)
{
    auto bounds = getLocalBounds();
    paintHeading (g, "Found", bounds.removeFromTop (headingHeight));
    g.setColour (palette::well);
    g.fillRoundedRectangle (bounds.toFloat(), Look::cornerRadius);
    layout.draw (g, bounds.reduced (findingsPadding).toFloat());
}

void FindingsPanel::resized()
{
    apply.setBounds (getLocalBounds().reduced (findingsPadding).removeFromBottom (applyHeight));
}

std::unique_ptr<juce::AccessibilityHandler> FindingsPanel::createAccessibilityHandler()
{
    return std::make_unique<juce::AccessibilityHandler> (*this, juce::AccessibilityRole::group);
}
} // namespace sincere
