#include "Bounce/GapFiller.h"

#include "Bounce/Drivers.h"

#include <cmath>

namespace sincere
{
SampleRange GapFiller::heardFor (SampleRange wanted) const noexcept
{
    // A stale buffer comes from up to this far back.
    constexpr double contextSeconds = 1.0;
    const auto context = std::llround (contextSeconds * plan.nominalRateHz());
    return { wanted.start - context, wanted.end + context };
}

void GapFiller::fill (const Planes& audio, std::int64_t origin, SampleRange wanted, SampleRange missing)
{
    const auto channels = plan.stream.inputChannels;
    if (! engine)
        engine = std::make_unique<Engine> (
            StreamFormat { plan.nominalRateHz(), channels, channels, Pace::offline },
            Settings { .window = Window::whole, .repairDropouts = true, .sensitivity = plan.settings.sensitivity });
    engine->reset();
    marked = missing;
    engine->setMarkedRanges ({ &marked, marked.isEmpty() ? 0U : 1U });

    const auto heard = heardFor (wanted);
    const auto first = wanted.start - heard.start + engine->latencySamples();
    result = { first, first + wanted.length() };
    planes.emplace (2 * channels, static_cast<int> (std::max (result.end, heard.length())));
    for (int channel = 0; channel < channels; ++channel)
        std::copy_n (audio[channel] + (heard.start - origin), heard.length(), (*planes)[channel]);

    engine->limitRepairsTo ({ wanted.start - heard.start, wanted.end - heard.start });
    for (std::int64_t done = 0; done < result.end; done += bounceBlockFrames)
        engine->process (blockInPlace (planes->from (static_cast<int> (done)), blockWithin (result.end - done),
                                       heard.start + done, channels, 2 * channels));
}
} // namespace sincere
