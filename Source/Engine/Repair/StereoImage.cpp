#include "Engine/Repair/StereoImage.h"

#include <utility>

namespace sincere
{
namespace
{
/// The image is measured at this many points within this reach on each side, and anew after this long.
constexpr int imagePoints = 1024, fewestImagePoints = 32;
constexpr double imageReachMs = 60.0, imageLifeMs = 10.0;

/// An image is narrow if the side has less than this share of the second channel's power.
constexpr double widestSideShare = 0.03;

/// A side of up to three standard deviations is usual. One that is more takes this long to be forgiven.
constexpr float usualSidePeakOverPower = 9.0f;
constexpr double sideReleaseMs = 5.0;
} // namespace

StereoImage::StereoImage (SampleRate sampleRate, int firstChannel) noexcept
    : rate (sampleRate), first (firstChannel),
      envelopeDecay (std::exp (-1.0f / static_cast<float> (rate.samplesIn (sideReleaseMs))))
{
}

void StereoImage::reset() noexcept
{
    isNarrow = false;
    measuredUntil = heldUntil = 0;
}

void StereoImage::measure (const Region& region, std::int64_t around) noexcept
{
    const auto &left = region.channels[first], &right = region.channels[first + 1];
    const auto reach = rate.samplesIn (imageReachMs);
    const auto range = region.extent.within ({ around - reach, around + reach });

    double count = 0.0, leftEnergy = 0.0, rightEnergy = 0.0, product = 0.0;
    for (auto position = range.start; position < range.end; position += (2 * reach / imagePoints) | 1)
        if ((left.damage[position] | right.damage[position]) == Damage::none)
        {
            const double a = left.observed[position], b = right.observed[position];
            count += 1.0;
            leftEnergy += a * a;
            rightEnergy += b * b;
            product += a * b;
        }

    // Deep in a gap, the image is what it was.
    if (count < fewestImagePoints)
        return;
    const auto sideEnergy = leftEnergy > 0.0 ? rightEnergy - product * (product / leftEnergy) : rightEnergy;
    isNarrow = sideEnergy < widestSideShare * rightEnergy;
    if (! isNarrow)
        return;
    gain = static_cast<float> (product / leftEnergy);
    firstPower = static_cast<float> (leftEnergy / count);
    sidePower = static_cast<float> (std::max (sideEnergy, 0.0) / count);
}

void StereoImage::hold (Region& region, SampleRange range) noexcept
{
    auto &left = region.channels[first], &right = region.channels[first + 1];
    if (! left.damage.has (range, Damage::any) && ! right.damage.has (range, Damage::any))
        return;

    if (range.start >= measuredUntil)
    {
        measure (region, range.start);
        measuredUntil = range.start + rate.samplesIn (imageLifeMs);
    }
    if (std::exchange (heldUntil, range.end) != range.start)
        sideEnvelope = 0.0f;

    for (auto position = range.start; isNarrow && position < range.end; ++position)
    {
        auto &a = left.mean[position], &b = right.mean[position];
        const auto side = b - gain * a;
        sideEnvelope = std::max (side * side, envelopeDecay * sideEnvelope);

        // The side grows with the level. Each channel gives way as far as it is unsure.
        const auto usual = usualSidePeakOverPower * sidePower * std::max (1.0f, a * a / firstPower);
        const auto varianceIn = [&] (const Region::Channel& channel)
        { return channel.damage[position] == Damage::none ? 0.0f : channel.variance[position]; };
        const auto leftVariance = gain * gain * varianceIn (left), totalVariance = leftVariance + varianceIn (right);
        if (sideEnvelope <= usual || totalVariance == 0.0f)
            continue;

        const auto excess = side * (1.0f - usual / sideEnvelope), leftShare = leftVariance / totalVariance;
        a = left.beyondRail (position, a + leftShare * excess / gain);
        b = right.beyondRail (position, b - (1.0f - leftShare) * excess);
    }
}
} // namespace sincere
