#pragma once

#include <juce_gui_basics/juce_gui_basics.h>

namespace sincere
{
/// Something that the user should read, shown for a few seconds by the nearest parent that can.
class NoticeBoard
{
public:
    virtual ~NoticeBoard() = default;
    virtual void showNotice (const juce::String&) = 0;

    static void post (const juce::Component& from, const juce::String& notice)
    {
        if (auto* board = from.findParentComponentOfClass<NoticeBoard>())
            board->showNotice (notice);
    }
};
} // namespace sincere
