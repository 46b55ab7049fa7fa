#include "Engine/Controls/Controls.h"
#include "Engine/Fixtures.h"
#include "Support/AllocationCounter.h"

#include <limits>
#include <random>

using namespace sincere;
using namespace sincere::test;

namespace
{
/// A seeded session: a format, damaged audio, and controls that move.
class RandomSession
{
public:
    static constexpr int samplesBetweenMoves = 1500;

    explicit RandomSession (unsigned seed) : random (seed)
    {
        const auto window = everyWindow[seed % everyWindow.size()];
        sampleRateHz =
            window == Window::master ? pick ({ 8000.0, 16000.0 }) : pick ({ 8000.0, 22050.0, 48000.0, 96000.0 });
        const auto length = static_cast<int> (0.5 * sampleRateHz);
        for (auto channels = pick ({ 1, 2, 2, 3 }); channels > 0; --channels)
            input.push_back (damagedProgramme (length));

        Settings settings { .repairClips = true, .repairDropouts = true, .repairClicks = true };
        for (int position = 0; position < length + Timing (window, sampleRateHz).tailSamples();
             position += samplesBetweenMoves)
        {
            for (int moved = position == 0 ? 8 : 2; moved > 0; --moved)
                moveOneControl (settings);
            settings.window = window;
            settings.latency = seed % 4 == 3 ? Latency::lowest : Latency::fixed;
            automation.push_back (settings);
        }
    }

    /// Block sizes must add up to a whole number of moves, so that every cut moves the controls at the same samples.
    Rendered renderIn (std::vector<int> blockSizes, bool withDeviation, Pace pace = Pace::realTime) const
    {
        const auto automate = [this] (Engine& engine, int position) { engine.setSettings (settingsAt (position)); };
        return render (input, automation.front(),
                       { sampleRateHz, 0, std::move (blockSizes), withDeviation, 0, automate, pace });
    }

    const Settings& settingsAt (int position) const { return automation[position / samplesBetweenMoves]; }

    void sprinkle (std::initializer_list<float> values)
    {
        for (auto& channel : input)
            for (int burst = 0; burst < 12; ++burst)
                std::fill_n (channel.begin() + below (channel.size() - 400), pick ({ 1, 1, 30, 400 }), pick (values));
    }

    double sampleRateHz;
    Channels input;

private:
    int below (std::size_t limit) { return static_cast<int> (random() % limit); }

    template <typename Value>
    Value pick (std::initializer_list<Value> values)
    {
        return values.begin()[below (values.size())];
    }

    Signal damagedProgramme (int length)
    {
        auto samples = sumOf (seededNoise (length, random(), 0.003), tone (length, 100.0 + below (900), sampleRateHz));
        samples = sumOf (samples, tone (length, 1000.0 + below (2000), sampleRateHz, 0.2));
        const auto rail = pick ({ 0.3f, 0.6f, 1.0f });
        for (auto& sample : samples)
            sample = std::clamp (sample, -rail, rail);
        std::fill_n (samples.begin() + below (length - 300), below (300), 0.0f);
        std::fill_n (samples.begin() + below (length - 300), below (300), std::numeric_limits<float>::quiet_NaN());
        samples[below (length)] += 0.3f;
        return samples;
    }

    void moveOneControl (Settings& settings)
    {
        const auto& control = allControls()[below (allControls().size())];
        const auto reach = control.unit == "Hz" ? std::min (control.maximum, 0.6 * sampleRateHz) : control.maximum;
        const auto anywhere = std::uniform_real_distribution (
            std::max (control.minimum, control.unit == "Hz" ? -reach : control.minimum), reach) (random);
        control.set (settings, control.snap (pick ({ anywhere, anywhere, anywhere, control.minimum, control.maximum,
                                                     control.defaultValue() })));
    }

    std::mt19937 random;
    std::vector<Settings> automation;
};
} // namespace

TEST_CASE ("Under random controls, the output depends on neither block size, nor pace, nor asking for error bars")
{
    const auto seed = GENERATE (range (0U, 12U));
    CAPTURE (seed);
    const RandomSession session (seed);

    const auto steady = session.renderIn ({ 500 }, true),
               ragged = session.renderIn ({ 512, 37, 0, 1, 950 }, true, Pace::offline);
    CHECK ((steady.output == ragged.output));
    CHECK ((steady.deviation == ragged.deviation));
    CHECK (steady.events.size() == ragged.events.size());
    CHECK ((session.renderIn ({ 1500 }, false).output == steady.output));
}

TEST_CASE ("Under random controls and hostile samples, all that comes out is finite and bounded")
{
    const auto seed = GENERATE (range (100U, 124U));
    CAPTURE (seed);
    RandomSession session (seed);

    using Limits = std::numeric_limits<float>;
    const auto largest = seed % 2 == 0 ? 1.0f : 1e10f;
    session.sprinkle ({ Limits::quiet_NaN(), Limits::infinity(), -Limits::max(), 1e-40f, 0.0f, largest, -largest });

    // Gain adds up to 24 dB, and a repair may overshoot what it is given.
    const auto rendered = session.renderIn ({ 500 }, true);
    for (std::size_t channel = 0; channel < rendered.output.size(); ++channel)
    {
        CHECK (peakOf (rendered.output[channel]) < 1000.0 * largest);
        CHECK (std::isfinite (peakOf (rendered.deviation[channel])));
    }
}

TEST_CASE ("The audio thread never allocates, and a reset engine repeats itself")
{
    const auto seed = GENERATE (range (200U, 209U));
    CAPTURE (seed);
    RandomSession session (seed);
    const auto channels = static_cast<int> (session.input.size());
    const auto length = static_cast<int> (session.input.front().size());

    Engine engine ({ session.sampleRateHz, channels, channels }, session.settingsAt (0));
    std::array<Channels, 2> outputs { session.input, session.input };
    auto deviation = session.input;
    const auto input = pointersInto (session.input), deviationPointers = pointersInto (deviation);
    const std::array outputPointers { pointersInto (outputs[0]), pointersInto (outputs[1]) };
    NoiseProfile profile (2);
    profile[0].powerPerHz.fill (1e-9f);

    const AllocationCounter allocations;
    for (const auto& output : outputPointers)
    {
        engine.reset();
        engine.setNoiseProfile (profile);
        for (int position = 0; position < length + engine.latencySamples(); position += length)
        {
            engine.setSettings (session.settingsAt (position));
            engine.process ({ input.data(), output.data(), length, std::nullopt, deviationPointers.data() });
        }
    }
    const auto count = allocations.count();
    CHECK (count == 0);
    CHECK ((outputs[0] == outputs[1]));
}

TEST_CASE ("The allocation counter sees an allocation")
{
    const AllocationCounter allocations;
    const auto samples = seededNoise (10);
    const auto count = allocations.count();
    CHECK (count > 0);
}

TEST_CASE ("Silence stays silence after programme, with everything on")
{
    auto settings = bandSettings (100.0, 3000.0, GENERATE (from_range (everyWindow)));
    settings.noise = NoiseSource::automatic;
    settings.repairClips = settings.repairDropouts = settings.repairClicks = true;

    auto input = seededNoise (8000);
    input.resize (40000);
    const auto output = render ({ input }, settings, { .sampleRateHz = 16000.0 }).output[0];
    CHECK (peakOf (std::span (output).last (12000)) == 0.0);
}
