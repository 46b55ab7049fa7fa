#pragma once

#include "Engine/Band/BandKernel.h"
#include "Engine/Band/MinimumPhase.h"
#include "Engine/Output/Blend.h"
#include "Engine/StreamFormat.h"

#include <optional>

namespace sincere
{
/// All that the band's taps depend on.
struct BandShape
{
    static BandShape of (const Settings&, const BandPlan&, double sampleRateHz) noexcept;

    /// Empty for the full band.
    std::optional<Band> band;
    Edges edges = Edges::linear;

    /// Added to the input, a minimum-phase result would comb. So its taps are made for the blend that follows: the sum
    /// is then the minimum-phase filter with the gain that linear edges would give.
    Blend blend;

    bool operator== (const BandShape&) const = default;
};

/// An impulse response, in which Timing::bandHalfTaps is the present.
struct BandTaps
{
    static int longestEnd (const Timing&) noexcept;

    /// Empty for the full band, which is a plain delay.
    std::span<const float> values;

    /// This many zeros come before them.
    int start = 0;
    int revision = 0;
};

/// Keeps the band's taps up with its shape. Linear ones come at once, and minimum-phase ones a dozen ticks later.
class BandDesigner
{
public:
    BandDesigner (const Timing&, Pace);

    /// The next shape is designed at once, whatever its edges.
    void reset() noexcept;

    /// Once a tick. A design begins only if `mayStart`. At Pace::offline the first with minimum edges allocates.
    void advance (const BandShape& wanted, bool mayStart);

    const BandTaps& taps() const noexcept { return published; }

private:
    struct Causal
    {
        explicit Causal (const Timing& timing)
            : kernel (timing.ofKernel (Edges::minimum)), linearTaps (kernel.taps()), phase (kernel.taps())
        {
        }

        BandKernel kernel;
        Buffer<float> linearTaps;
        MinimumPhase phase;
    };

    void start (const BandShape&);
    void finishMinimum (const BandShape&) noexcept;
    void publish (const BandShape&, int startTap, int count) noexcept;

    Timing timing;
    BandKernel linear;
    std::optional<Causal> causal;
    Buffer<float> values;

    BandTaps published;
    BandShape publishedShape;
    std::optional<BandShape> shapeInHand;
    bool isFresh = true;
};
} // namespace sincere
