#pragma once

#include "Plugin/Parameters.h"
#include "State/Session.h"

#include <map>
#include <mutex>

namespace sincere
{
/// What the user edits: the parameters and the rest of the session, with undo and A/B. Each call that edits is one
/// step of undo, and so is each gesture on the parameters, or set of overlapping gestures; automation is not.
/// Edit on the message thread; hosts may save and restore on any.
class Document final : private juce::AudioProcessorParameter::Listener
{
public:
    /// `contentsChanged` is called after each edit that may have changed more than the parameters.
    Document (const Parameters&, std::function<void()> contentsChanged);
    ~Document() override;

    Session session() const;

    /// Replaces everything, and forgets the history.
    void restore (Session);

    bool canUndo() const;
    bool canRedo() const;
    void undo();
    void redo();

    /// The side of A/B that is being heard.
    Preset sound() const;
    std::string presetName() const;

    /// Whether the sound has been changed since its preset was loaded or named.
    bool differsFromPreset() const;

    /// A preset without a noise profile leaves the one that has been learnt.
    void loadPreset (const Preset&);

    /// After the sound has been saved under this name.
    void setPresetName (const std::string&);

    bool isOnSideB() const;

    /// The first time, the other side starts as a copy.
    void switchSides();
    void copyToOtherSide();

    bool hasNoiseProfile() const;

    /// Also sets `noise` to `learnt`.
    void setNoiseProfile (NoiseProfile);

    std::vector<TimeRange> markedRanges() const;
    void mark (TimeRange);
    void unmark (TimeRange);

    HostClock hostClock() const;
    void setHostClock (HostClock);

    /// For what is kept outside the session: makes a change, as one step of undo. It is called with true to make the
    /// change, and with false to take it back.
    void perform (std::function<void (bool forwards)> change);

    EditorSize editorSize() const;
    void setEditorSize (EditorSize);

private:
    struct Step
    {
        Session before, after;

        /// If there is one, it is the whole step.
        std::function<void (bool forwards)> outsideChange;
    };

    void parameterValueChanged (int, float) override {}
    void parameterGestureChanged (int index, bool starting) override;

    void edit (const std::function<void (Session&)>&);
    void undoOrRedo (std::vector<Step>& from, std::vector<Step>& to, bool forwards);
    void apply (const Session& from, const Session& to);
    void record (Step);

    const Parameters& parameters;
    std::function<void()> onContentsChanged;

    /// Guards what follows. It is never held while the host is being called, nor taken on the audio thread.
    mutable std::mutex mutex;

    /// The parameters, not this, hold the settings being heard.
    Session stored;

    /// Each preset as it was when it was last loaded or named.
    std::map<std::string, Preset> namedSounds;
    std::vector<Step> undoSteps, redoSteps;

    // Message thread only.
    Settings beforeGestures;
    std::vector<int> gestured;
    int openGestures = 0;
    bool applying = false;
};
} // namespace sincere
