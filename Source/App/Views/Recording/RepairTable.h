#pragma once

#include "App/Workbench.h"

#include <juce_gui_basics/juce_gui_basics.h>

namespace sincere
{
/// "Clip", "Marked", "Dropout, faded".
juce::String kindText (const ListedRepair&);

/// Every repair, the least sure first unless a heading has been clicked.
class RepairTable final : public juce::Component, private juce::ListBoxModel
{
public:
    explicit RepairTable (Workbench&);

    void refresh();

    /// Chooses the next repair in the list's order, or the one before.
    void step (int direction);

    juce::ScrollBar& scrollBar() { return list.getVerticalScrollBar(); }

    void paint (juce::Graphics&) override;
    void resized() override;

private:
    // clang-format off
    enum class Column { time, kind, doubt };
    // clang-format on

    class Heading;

    int getNumRows() override { return static_cast<int> (rows.size()); }
    juce::String getNameForRow (int row) override;
    void paintListBoxItem (int row, juce::Graphics&, int width, int height, bool isSelected) override;
    void listBoxItemClicked (int row, const juce::MouseEvent&) override;
    void selectedRowsChanged (int row) override;

    void listAgain();
    void showChosen();
    std::array<juce::Rectangle<int>, 3> cellsOf (juce::Rectangle<int> row) const;

    Workbench& bench;
    std::vector<ListedRepair> rows;
    std::optional<unsigned> listedRevision;
    std::optional<ListedRepair> shownChosen;
    Column order = Column::doubt;
    juce::String summary;
    bool isFollowing = false;

    juce::OwnedArray<juce::Button> headings;
    juce::ListBox list { "Repairs", this };
};
} // namespace sincere
