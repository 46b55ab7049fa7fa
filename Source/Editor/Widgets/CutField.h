#pragma once

#include "Editor/Display/BandGeometry.h"
#include "Editor/Widgets/ValueControl.h"
#include "Plugin/Processor.h"

namespace sincere
{
/// One edge of the band, as a low cut or a high cut. It has no parameter of its own: it sets the carrier and the
/// bandwidth, and leaves the other edge where it is.
class CutField final : public ValueControl
{
public:
    // clang-format off
    enum class Side { low, high };
    // clang-format on

    CutField (const Processor&, Side);

    /// Call before refresh().
    void followSampleRate();

private:
    double currentValue() const override;
    juce::String valueText() const override;
    bool isInEffect() const override;
    void assign (Settings&, double frequencyHz) const override;
    void assignText (Settings&, std::string_view) const override;
    void assignDefault (Settings& settings) const override { assign (settings, offHz()); }

    BandGeometry geometry() const { return { processor.heardSettings(), processor.timing() }; }
    double nyquistHz() const { return processor.timing().sampleRateHz / 2.0; }

    /// The end of the travel at which this side is open.
    double offHz() const;

    const Processor& processor;
    bool isHigh;
};
} // namespace sincere
