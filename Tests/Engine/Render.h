#pragma once

#include "Engine/Engine.h"
#include "Support/Signals.h"

#include <algorithm>
#include <functional>

namespace sincere::test
{
struct RenderOptions
{
    double sampleRateHz = 48000.0;

    /// Zero means as many as the input, or two when demodulating.
    int outputChannels = 0;

    /// Used in turn, over and over.
    std::vector<int> blockSizes { 512 };
    bool withDeviation = false;
    std::int64_t timelineStart = 0;

    /// Called before every block with the number of samples fed so far: the place to set a profile or move a control.
    std::function<void (Engine&, int)> beforeBlock;

    Pace pace = Pace::realTime;
};

/// Aligned with the input and as long.
struct Rendered : RepairListener
{
    Channels output, deviation;
    std::vector<RepairEvent> events;

    /// As it stood when the last input sample went in.
    RadioStatus radio;

    void repaired (const RepairEvent& event) override { events.push_back (event); }
};

inline std::vector<float*> pointersInto (Channels& channels, int offset = 0)
{
    std::vector<float*> pointers;
    for (auto& channel : channels)
        pointers.push_back (channel.data() + offset);
    return pointers;
}

/// Runs a fresh engine over whole signals.
inline Rendered render (Channels input, const Settings& settings, const RenderOptions& options = {})
{
    const auto inputChannels = static_cast<int> (input.size()), length = static_cast<int> (input.front().size());
    const auto naturalChannels = settings.mode == Mode::demodulate ? 2 : inputChannels;
    const auto outputChannels = options.outputChannels > 0 ? options.outputChannels : naturalChannels;
    Engine engine ({ options.sampleRateHz, inputChannels, outputChannels, options.pace }, settings);

    const auto paddedLength = length + engine.latencySamples();
    for (auto& channel : input)
        channel.resize (paddedLength);

    Rendered result;
    result.output.assign (outputChannels, Signal (paddedLength));
    result.deviation.assign (options.withDeviation ? outputChannels : 0, Signal (paddedLength));
    engine.setRepairListener (&result);

    for (int done = 0, block = 0; done < paddedLength; ++block)
    {
        if (options.beforeBlock)
            options.beforeBlock (engine, done);

        const auto count = std::min (options.blockSizes[block % options.blockSizes.size()], paddedLength - done);
        const auto in = pointersInto (input, done), out = pointersInto (result.output, done);
        const auto deviation = pointersInto (result.deviation, done);
        engine.process ({ in.data(), out.data(), count, options.timelineStart + done,
                          options.withDeviation ? deviation.data() : nullptr });
        if (done < length)
            result.radio = engine.radioStatus();
        done += count;
    }
    engine.finishEvents();

    for (auto* channels : { &result.output, &result.deviation })
        for (auto& channel : *channels)
            channel.erase (channel.begin(), channel.end() - length);
    return result;
}
} // namespace sincere::test
