#include "Bounce/Tuner.h"

#include "Engine/Dsp/Oscillator.h"

#include <limits>

namespace sincere
{
Tuner::Tuner (AudioReader& capture, double stationHz, bool qIsFirst, double outputRateHz)
    : reader (capture), tuneHz (stationHz), captureRateHz (reader.info().sampleRateHz), rateHz (outputRateHz),
      swapIq (qIsFirst), resampler (captureRateHz, rateHz, 2), block (reader.info().channels, bounceBlockFrames),
      firstFrame (reader.position())
{
}

void Tuner::read (float* const* output, int frames)
{
    for (int done = 0; done < frames;)
    {
        if (used == bounceBlockFrames)
            mixDownNextBlock();
        const std::array rest { output[0] + done, output[1] + done };
        const auto step = resampler.convert (block.from (used), bounceBlockFrames - used, rest.data(), frames - done);
        used += step.used;
        done += step.made;
    }
    restoreGaps (output, frames);
    position += frames;
}

void Tuner::mixDownNextBlock()
{
    const auto start = reader.position();
    const auto count = reader.read (block.from(), bounceBlockFrames);
    const auto *inPhase = block[swapIq ? 1 : 0], *quadrature = block[swapIq ? 0 : 1];
    auto *real = block[0], *imaginary = block[1];

    Oscillator oscillator (-tuneHz / captureRateHz, -cyclesAt (start, tuneHz, captureRateHz));
    for (int frame = 0; frame < count; ++frame)
    {
        auto mixed = multiply<double> ({ inPhase[frame], quadrature[frame] }, oscillator.next());
        if (! std::isfinite (mixed.real() + mixed.imag()))
        {
            mixed = 0.0;
            noteGap (start + frame - firstFrame);
        }
        real[frame] = static_cast<float> (mixed.real());
        imaginary[frame] = static_cast<float> (mixed.imag());
    }
    for (auto* channel : { real, imaginary })
        std::fill (channel + count, channel + bounceBlockFrames, 0.0f);
    used = 0;
}

void Tuner::noteGap (std::int64_t captureFrame)
{
    if (gaps.empty() || gaps.back().end < captureFrame)
        gaps.push_back ({ captureFrame, captureFrame });
    ++gaps.back().end;
}

void Tuner::restoreGaps (float* const* output, int frames)
{
    // The resampler spreads a gap's edges over a few of its samples. One shorter than a sample is only a little noise.
    constexpr int spreadFrames = 4;
    const SampleRange now { position, position + frames };
    for (; ! gaps.empty(); gaps.pop_front())
    {
        const auto gap = gaps.front();
        const SampleRange spread { framesAtRate (gap.start, captureRateHz, rateHz) - spreadFrames,
                                   framesAtRate (gap.end, captureRateHz, rateHz) + spreadFrames };
        const auto here = spread.within (now);
        if (! here.isEmpty() && static_cast<double> (gap.length()) * rateHz >= captureRateHz)
            for (auto* channel : { output[0], output[1] })
                std::fill_n (channel + (here.start - position), here.length(), std::numeric_limits<float>::quiet_NaN());
        if (spread.end > now.end)
            break;
    }
}
} // namespace sincere
