#include "Plugin/Document.h"

namespace sincere
{
namespace
{
constexpr std::size_t mostUndoSteps = 200;

Preset withoutWindowAndBypass (Preset sound)
{
    sound.settings = sound.appliedTo ({});
    return sound;
}

void applySound (Session& session, const Preset& sound)
{
    session.sound = { sound.name, sound.appliedTo (session.sound.settings), sound.noiseProfile };
}
} // namespace

Document::Document (const Parameters& hostParameters, std::function<void()> contentsChanged)
    : parameters (hostParameters), onContentsChanged (std::move (contentsChanged))
{
    for (auto* parameter : parameters.all())
        parameter->addListener (this);
}

Document::~Document()
{
    for (auto* parameter : parameters.all())
        parameter->removeListener (this);
}

Session Document::session() const
{
    const std::scoped_lock lock (mutex);
    auto result = stored;
    result.sound.settings = parameters.settings();
    result.hasIdleVoiceSwitch =
        parameters[voiceSwitchId].value() != 0.0 && result.sound.settings.noise != NoiseSource::voice;
    return result;
}

void Document::restore (Session restored)
{
    parameters.set (restored.sound.settings);
    if (restored.hasIdleVoiceSwitch)
        parameters[voiceSwitchId].set (1.0);
    const std::scoped_lock lock (mutex);
    namedSounds = { { restored.sound.name, restored.sound } };
    stored = std::move (restored);
    undoSteps.clear();
    redoSteps.clear();
}

bool Document::canUndo() const
{
    const std::scoped_lock lock (mutex);
    return ! undoSteps.empty();
}

bool Document::canRedo() const
{
    const std::scoped_lock lock (mutex);
    return ! redoSteps.empty();
}

void Document::undo()
{
    undoOrRedo (undoSteps, redoSteps, false);
}

void Document::redo()
{
    undoOrRedo (redoSteps, undoSteps, true);
}

Preset Document::sound() const
{
    const std::scoped_lock lock (mutex);
    return { stored.sound.name, parameters.settings(), stored.sound.noiseProfile };
}

std::string Document::presetName() const
{
    const std::scoped_lock lock (mutex);
    return stored.sound.name;
}

bool Document::differsFromPreset() const
{
    const auto heard = withoutWindowAndBypass (sound());
    const std::scoped_lock lock (mutex);
    const auto named = namedSounds.find (heard.name);
    return heard != withoutWindowAndBypass (named != namedSounds.end() ? named->second : Preset());
}

void Document::loadPreset (const Preset& preset)
{
    auto loaded = preset;
    if (loaded.noiseProfile.empty())
        loaded.noiseProfile = sound().noiseProfile;
    edit ([&] (Session& next) { applySound (next, loaded); });
    setPresetName (preset.name);
}

void Document::setPresetName (const std::string& name)
{
    {
        const std::scoped_lock lock (mutex);
        stored.sound.name = name;
        namedSounds[name] = { name, parameters.settings(), stored.sound.noiseProfile };
    }
    onContentsChanged();
}

bool Document::isOnSideB() const
{
    const std::scoped_lock lock (mutex);
    return stored.onSideB;
}

void Document::switchSides()
{
    edit (
        [] (Session& next)
        {
            const auto other = next.otherSound.value_or (next.sound);
            next.otherSound = next.sound;
            next.onSideB = ! next.onSideB;
            applySound (next, other);
        });
}

void Document::copyToOtherSide()
{
    edit ([] (Session& next) { next.otherSound = next.sound; });
}

bool Document::hasNoiseProfile() const
{
    const std::scoped_lock lock (mutex);
    return ! stored.sound.noiseProfile.empty();
}

void Document::setNoiseProfile (NoiseProfile profile)
{
    edit (
        [&] (Session& next)
        {
            next.sound.noiseProfile = std::move (profile);
            next.sound.settings.noise = NoiseSource::learnt;
        });
}

std::vector<TimeRange> Document::markedRanges() const
{
    const std::scoped_lock lock (mutex);
    return stored.markedRanges;
}

void Document::mark (TimeRange range)
{
    edit (
        [range] (Session& next)
        {
            next.markedRanges.push_back (range);
            next.markedRanges = merged (std::move (next.markedRanges));
        });
}

void Document::unmark (TimeRange range)
{
    edit ([range] (Session& next) { next.markedRanges = without (next.markedRanges, range); });
}

HostClock Document::hostClock() const
{
    const std::scoped_lock lock (mutex);
    return stored.hostClock;
}

void Document::setHostClock (HostClock clock)
{
    edit ([clock] (Session& next) { next.hostClock = clock; });
}

void Document::perform (std::function<void (bool)> change)
{
    change (true);
    record ({ .outsideChange = std::move (change) });
}

EditorSize Document::editorSize() const
{
    const std::scoped_lock lock (mutex);
    return stored.editorSize;
}

void Document::setEditorSize (EditorSize size)
{
    const std::scoped_lock lock (mutex);
    stored.editorSize = size;
}

void Document::parameterGestureChanged (int index, bool starting)
{
    if (applying)
        return;

    if (starting)
    {
        if (openGestures++ == 0)
            beforeGestures = parameters.settings();
        gestured.push_back (index);
    }
    else if (openGestures > 0 && --openGestures == 0)
    {
        // Whatever automation moved in the meantime is no part of the step.
        Step step { session(), session() };
        for (const auto touched : std::exchange (gestured, {}))
        {
            const auto& control = parameters.controlAt (touched);
            control.set (step.before.sound.settings, control.get (beforeGestures));
        }
        record (std::move (step));
    }
}

void Document::edit (const std::function<void (Session&)>& change)
{
    Step step { .before = session() };
    step.after = step.before;
    change (step.after);
    apply (step.before, step.after);
    record (std::move (step));
}

void Document::undoOrRedo (std::vector<Step>& from, std::vector<Step>& to, bool forwards)
{
    std::unique_lock lock (mutex);
    if (from.empty())
        return;
    const auto step = std::move (from.back());
    from.pop_back();
    to.push_back (step);
    lock.unlock();

    if (step.outsideChange)
        return step.outsideChange (forwards);
    apply (forwards ? step.before : step.after, forwards ? step.after : step.before);
}

void Document::apply (const Session& from, const Session& to)
{
    {
        const std::scoped_lock lock (mutex);
        const auto size = stored.editorSize;
        stored = to;
        stored.editorSize = size;
    }

    // The profile goes first, so that `learnt` never finds it missing.
    onContentsChanged();

    const juce::ScopedValueSetter<bool> ownGestures (applying, true);
    for (auto* parameter : parameters.all())
        if (Parameters::isMoved (*parameter, from.sound.settings, to.sound.settings))
            parameter->setAsGesture (parameter->control.get (to.sound.settings));
}

void Document::record (Step step)
{
    if (step.before == step.after && ! step.outsideChange)
        return;

    const std::scoped_lock lock (mutex);
    if (undoSteps.size() == mostUndoSteps)
        undoSteps.erase (undoSteps.begin());
    undoSteps.push_back (std::move (step));
    redoSteps.clear();
}
} // namespace sincere
