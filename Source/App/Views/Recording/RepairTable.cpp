#include "App/Views/Recording/RepairTable.h"

#include "App/Views/Layout.h"
#include "Bounce/Findings.h"
#include "Editor/Widgets/Words.h"
#include "Files/Text.h"

namespace sincere
{
namespace
{
constexpr int tableRowHeight = 22, tableScrollBarWidth = 8;

juce::String doubtText (const ListedRepair& repair)
{
    return repair.standardDeviation > 0.0f ? juce::String (juce::roundToInt (repair.marginDb())) + " dB" : "";
}

juce::String summaryOf (const std::vector<ListedRepair>& repairs)
{
    std::map<std::string, std::int64_t> counts;
    std::int64_t refused = 0;
    for (const auto& repair : repairs)
        ++(repair.state == ListedRepair::State::refused ? refused : counts[repair.kind]);

    std::string words;
    for (const auto& [kind, count] : counts)
        appendToList (
            words, textOf (count, ' ', kind, count == 1 || kind.ends_with ("ed") || kind.ends_with ("ing") ? "" : "s"));
    if (refused > 0)
        appendToList (words, textOf (refused, " refused"));
    return words;
}
} // namespace

juce::String kindText (const ListedRepair& repair)
{
    constexpr std::array states { "", ", faded", ", withdrawn", ", refused" };
    return capitalised (repair.kind) + states[static_cast<std::size_t> (repair.state)];
}

class RepairTable::Heading final : public juce::Button
{
public:
    Heading (const juce::String& name, const juce::String& tooltip) : Button (name) { setTooltip (tooltip); }

private:
    void paintButton (juce::Graphics& g, bool isOver, bool) override
    {
        const auto font = palette::font (13.0f);
        g.setColour (getToggleState() || isOver || hasKeyboardFocus (false) ? palette::text : palette::dimText);
        g.setFont (font);
        g.drawText (getName(), getLocalBounds(), juce::Justification::centredLeft);

        juce::Path arrow;
        const auto x = palette::widthOf (getName(), font) + 6.0f, y = static_cast<float> (getHeight()) / 2.0f - 1.5f;
        arrow.addTriangle (x, y, x + 7.0f, y, x + 3.5f, y + 4.5f);
        if (getToggleState())
            g.fillPath (arrow);
    }
};

RepairTable::RepairTable (Workbench& shown) : bench (shown)
{
    for (const auto& [name, tooltip] :
         { std::pair { "Time", "Sort by time." },
           { "Kind", "Sort by kind." },
           { "Doubt", "Sort by how unsure each repair is: half the width of its 95% band, in dBFS." } })
    {
        const auto column = static_cast<Column> (headings.size());
        auto* heading = headings.add (new Heading (name, tooltip));
        addChildren (*this, { heading });
        heading->onClick = [this, column]
        {
            order = column;
            shownChosen.reset();
            listAgain();
        };
    }

    addAndMakeVisible (list);
    list.setTitle (list.getName());
    list.setRowHeight (tableRowHeight);
    list.setColour (juce::ListBox::backgroundColourId, palette::well);
    list.getViewport()->setScrollBarThickness (tableScrollBarWidth);
}

void RepairTable::refresh()
{
    if (listedRevision != bench.repairRevision())
        listAgain();
    else if (shownChosen != bench.chosenRepair())
        showChosen();
}

void RepairTable::listAgain()
{
    listedRevision = bench.repairRevision();
    rows = bench.repairs();
    if (order != Column::time)
        std::ranges::stable_sort (rows, &ListedRepair::isLessSureThan);
    if (order == Column::kind)
        std::ranges::stable_sort (rows, {}, [] (const ListedRepair& row) { return std::tie (row.kind, row.state); });
    for (int index = 0; index < headings.size(); ++index)
        setLit (*headings[index], static_cast<Column> (index) == order);

    summary = summaryOf (rows);
    showChosen();
    repaint();
}

void RepairTable::showChosen()
{
    const juce::ScopedValueSetter<bool> following (isFollowing, true);
    const auto& chosen = bench.chosenRepair();
    const auto hasMoved = ! shownChosen || ! chosen || shownChosen->range != chosen->range;
    const auto wasInView = list.getLocalBounds().intersects (list.getRowPosition (list.getSelectedRow(), true));
    shownChosen = chosen;
    list.updateContent();

    const auto row =
        std::ranges::find_if (rows, [&] (const ListedRepair& next)
                              { return chosen && next.range == chosen->range && next.channel == chosen->channel; });
    if (row == rows.end())
        list.deselectAllRows();
    else
        list.selectRow (static_cast<int> (row - rows.begin()), ! hasMoved && ! wasInView);
}

void RepairTable::step (int direction)
{
    if (! rows.empty())
        list.selectRow (std::clamp (list.getSelectedRow() + direction, 0, getNumRows() - 1));
}

void RepairTable::selectedRowsChanged (int row)
{
    if (! isFollowing && juce::isPositiveAndBelow (row, getNumRows()))
        bench.chooseRepair (rows[row]);
}

void RepairTable::listBoxItemClicked (int, const juce::MouseEvent&)
{
    // A second click on the chosen one plays it again.
    if (! bench.player().isPlaying())
        bench.compareChosenRepair();
}

juce::String RepairTable::getNameForRow (int row)
{
    return juce::isPositiveAndBelow (row, getNumRows())
               ? kindText (rows[row]) + " at " + clockText (bench.secondsAt (rows[row].range.start), 2) + ", "
                     + doubtText (rows[row])
               : juce::String();
}

std::array<juce::Rectangle<int>, 3> RepairTable::cellsOf (juce::Rectangle<int> row) const
{
    row = row.withWidth (getWidth() - tableScrollBarWidth).withTrimmedLeft (Look::fieldPadding);
    const auto time = row.removeFromLeft (bench.info().seconds() < 3600.0 ? 66 : 80);
    const auto doubt = row.removeFromRight (row.getWidth() * 2 / 5);
    return { time, row, doubt };
}

void RepairTable::paintListBoxItem (int row, juce::Graphics& g, int width, int height, bool isSelected)
{
    if (! juce::isPositiveAndBelow (row, getNumRows()))
        return;
    if (isSelected)
        g.fillAll (palette::accent.withAlpha (0.25f));

    const auto& repair = rows[row];
    const auto isMade = repair.changesAudio();
    auto [time, kind, doubt] = cellsOf ({ width, height });
    g.setFont (palette::font (13.5f));
    g.setColour (isMade ? palette::text : palette::dimText);
    g.drawText (clockText (bench.secondsAt (repair.range.start), 2), time, juce::Justification::centredLeft);
    g.drawText (kindText (repair), kind, juce::Justification::centredLeft);
    g.setColour (palette::dimText);
    g.drawText (doubtText (repair), doubt.removeFromRight (50).withTrimmedRight (4), juce::Justification::centredRight);

    const auto bar = doubt.toFloat().withSizeKeepingCentre (static_cast<float> (doubt.getWidth()), 5.0f);
    g.setColour (palette::field);
    g.fillRoundedRectangle (bar, 2.0f);
    g.setColour (isMade ? palette::warning : palette::dimText);
    g.fillRoundedRectangle (bar.withWidth (bar.getWidth() * repair.doubt()), 2.0f);
}

void RepairTable::paint (juce::Graphics& g)
{
    auto bounds = getLocalBounds();
    auto top = bounds.removeFromTop (headingHeight);
    paintHeading (g, "Repairs", top.removeFromLeft (56));
    g.setFont (palette::font (13.0f));
    g.drawText (summary, top, juce::Justification::centredRight);

    g.setColour (palette::well);
    g.fillRoundedRectangle (bounds.toFloat(), Look::cornerRadius);
    g.setColour (palette::field);
    g.fillRect (bounds.withY (list.getY() - 1).withHeight (1));
}

void RepairTable::resized()
{
    auto bounds = getLocalBounds().withTrimmedTop (headingHeight);
    const auto cells = cellsOf (bounds.removeFromTop (tableRowHeight + 4));
    for (int index = 0; index < headings.size(); ++index)
        headings[index]->setBounds (cells[index]);
    list.setBounds (bounds.withTrimmedTop (1).withTrimmedBottom (4));
}
} // namespace sincere
