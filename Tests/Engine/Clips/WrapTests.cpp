#include "../Gaps/Synthesis.h"
#include "Clipping.h"

#include <random>

namespace sincere::test
{
namespace
{
/// Through a 16-bit integer that overflows.
Signal wrapped (Signal signal)
{
    for (auto& sample : signal)
        sample = static_cast<float> (static_cast<std::int16_t> (std::lround (32768.0f * sample))) / 32768.0f;
    return signal;
}

int oversIn (const Signal& signal)
{
    const auto isOver = [&] (std::size_t n) { return signal[n] >= 1.0f || signal[n] < -1.0f; };
    auto count = 0;
    for (std::size_t n = 1; n < signal.size(); ++n)
        count += isOver (n) && ! isOver (n - 1) ? 1 : 0;
    return count;
}
} // namespace

TEST_CASE ("Overs that wrapped round are unwrapped exactly, and reported as wraps")
{
    const auto window = GENERATE (from_range (everyWindow));
    const auto peak = GENERATE (1.02, 1.5, 2.4);
    const auto music = swell (0.6), clean = roundedTo16Bits (scaled (music, peak / peakOf (music)));
    const auto result = render (
        { wrapped (clean) }, { .window = window, .repairClips = true, .repairDropouts = true, .repairClicks = true });

    CAPTURE (window, peak);
    CHECK (relativeErrorDb (result.output[0], clean) < -299.0);
    CHECK (std::ssize (result.events) == oversIn (clean));
    CHECK (std::ranges::all_of (result.events, [] (const RepairEvent& event) { return event.kindName() == "wrap"; }));
}

TEST_CASE ("A wrapped tone is unwrapped from the first over that is seen whole")
{
    // In `live` an over of the bass outlasts the look-ahead, so the first can only show what the rest are.
    const auto window = GENERATE (Window::live, Window::mix);
    const auto frequencyHz = GENERATE (40.0, 440.0, 2500.0);
    const auto phase = GENERATE (0.0, 1.5, 4.6);
    const auto clean = roundedTo16Bits (tone (9600, frequencyHz, 48000.0, 1.1, phase));
    CAPTURE (window, frequencyHz, phase);
    CHECK (errorDbIn (repairOf (wrapped (clean), declipping (window)), clean, 1200, 7000) < -299.0);
}

TEST_CASE ("Sounds that jump across the whole range are not unwrapped")
{
    constexpr int length = 12000;
    constexpr auto top = 32767.0 / 32768.0;
    const auto square = sampled (length, [] (double t) { return std::sin (twoPi * 110.0 * t) < 0.0 ? -top : top; });
    std::mt19937 random (1);
    checkUntouched (
        { { "sawtooth", sampled (length, [] (double t) { return top * std::remainder (2.0 * 97.0 * t, 2.0); }) },
          { "square", square },
          { "noisy square", sumOf (scaled (square, 0.99), seededNoise (length, 1, 1e-3)) },
          { "noise",
            sampled (length, [&] (double) { return top * (static_cast<double> (random()) * 0x1p-31 - 1.0); }) },
          { "sweep", sampled (length, [] (double t) { return top * std::sin (twoPi * 48000.0 * t * t); }) } },
        { .repairClips = true });

    const auto damaged = wrapped (tone (length, 440.0, 48000.0, 1.1));
    CHECK (repairOf (damaged, { .window = Window::mix }) == damaged);
}
} // namespace sincere::test
