#pragma once

#include "Engine/Band/BandFilter.h"
#include "Engine/Dsp/Ticks.h"
#include "Engine/Radio/Modem.h"
#include "Engine/StreamFormat.h"

namespace sincere
{
/// The band filter with the radio modes around it: from input channels to output channels.
/// A change of route fades the output out, starts the filter afresh and fades back in.
class BandStage
{
public:
    /// Where the ticks entering and leaving the stage lie on the timeline.
    struct Clock
    {
        std::int64_t entering, leaving;
    };

    /// The settings' band is designed here, which spares the first tick.
    BandStage (const Timing&, const StreamFormat&, const Settings&);
    void reset() noexcept;
    void setSettings (const Settings&, const BandPlan&) noexcept;

    /// In place, on ticks for the input or the output channels, whichever are more, and at least two.
    /// It allocates only at Pace::offline.
    void process (const Ticks&, Clock);

    const RadioRoute& route() const noexcept { return active.route; }
    const BandTaps& taps() const noexcept { return designer.taps(); }

    /// With `cquam`, from the variance of I or Q to that of left or right.
    float receiverVarianceGain() const noexcept;
    RadioStatus radioStatus() const noexcept { return modem.status(); }

private:
    struct Choices
    {
        RadioRoute route;
        BandShape shape;
        Carrier::Tuning tuning;
    };

    void followChoices() noexcept;
    void spreadOverOutputs (const Ticks&, int laneCount) const noexcept;

    StreamFormat format;
    BandDesigner designer;
    BandFilter filter;
    Modem modem;

    /// They differ while the output fades out.
    Choices wanted, active;
    Emphasis emphasis = Emphasis::none;
    Fade leaving, inputEntering, outputEntering;
    bool hasRoute = false, isLeaving = false, isCurrent = false;
};
} // namespace sincere
