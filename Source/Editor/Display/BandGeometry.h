#pragma once

#include "Engine/Band/BandPlan.h"
#include "Plots/Scale.h"

#include <span>

namespace sincere
{
/// The band as the spectrum shows it, and what moving its parts does to the controls.
class BandGeometry
{
public:
    BandGeometry (const Settings&, const Timing&);

    /// Logarithmic, except that I and Q have negative frequencies too.
    plot::Scale frequencies() const;

    /// Where the signal lies, or in the radio modes the transmission.
    Band band() const noexcept { return shown; }
    const BandPlan& plan() const noexcept { return bandPlan; }
    bool isFull() const noexcept { return ! isRadio && shown.isFull (2.0 * nyquistHz); }

    /// The carrier lies beyond the axis, so every gesture on the band moves its one edge.
    bool isHighPass() const noexcept;

    /// The band filter's gain in decibels, with the highest of its ripples wherever they are too close to draw.
    std::vector<double> responseDb (std::span<const double> frequenciesHz) const;

    /// "tune" or "carrier".
    std::string_view centreId() const noexcept { return isIq ? "tune" : "carrier"; }

    void moveCentre (Settings&, double byHz, bool fine) const;
    void scaleWidth (Settings&, double factor, bool fine) const;

    /// The other edge stays where it is, unless the carrier must: in the radio modes, or if `aroundCarrier`.
    void moveEdge (Settings&, bool highEdge, double toHz, bool aroundCarrier, bool fine) const;

    /// Exactly, unless the other edge is in the way. 0 Hz and the Nyquist frequency leave their side open.
    void setEdge (Settings&, bool highEdge, double edgeHz) const;

    /// An edge at or beyond an end of the axis leaves that side open, at every sample rate.
    void setEdges (Settings&, Band) const;

private:
    void placeEdges (Settings&, Band) const;
    double openedAtAxisEnd (double lowHz) const { return lowHz > frequencies().minimum ? lowHz : 0.0; }

    Timing timing;
    BandPlan bandPlan;
    bool isRadio, isIq;
    double nyquistHz;
    Band shown;
};
} // namespace sincere
