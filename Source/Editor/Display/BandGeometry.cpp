#include "Editor/Display/BandGeometry.h"

#include "Editor/Widgets/Gesture.h"
#include "Engine/Band/BandKernel.h"
#include "Engine/Dsp/Buffer.h"
#include "Engine/Dsp/RealFft.h"
#include "Plots/Spectrum.h"

#include <bit>

namespace sincere
{
namespace
{
/// An open top lies at the Nyquist frequency of the highest sample rate, and so is open at every rate.
constexpr double openTopHz = fullBandwidthHz / 2.0;

double roundedHz (double frequencyHz, bool fine)
{
    return roundedAsTyped (controlWithId ("tune"), frequencyHz, fine);
}

/// From 0 Hz to the Nyquist frequency. One transform is far quicker than summing the taps at each frequency.
std::vector<float> powerGains (const Timing& timing, Band band)
{
    const BandKernel kernel (timing);
    const auto least = std::max (2 * kernel.taps(), 4 * plot::spectrumFrameSamples (timing.sampleRateHz));
    const RealFft<double> fft (static_cast<int> (std::bit_ceil (static_cast<unsigned> (least))));

    std::vector<float> weights (kernel.taps());
    kernel.design (band, weights);
    Buffer<double> padded (weights.begin(), weights.end());
    padded.resize (fft.size());
    Buffer<std::complex<double>> spectrum (fft.bins());
    fft.forward (padded.data(), spectrum.data());

    std::vector<float> gains (spectrum.size());
    std::transform (spectrum.begin(), spectrum.end(), gains.begin(),
                    [] (std::complex<double> gain) { return static_cast<float> (std::norm (gain)); });
    return gains;
}
} // namespace

BandGeometry::BandGeometry (const Settings& settings, const Timing& engineTiming)
    : timing (engineTiming), bandPlan (settings, timing), isRadio (settings.isRadio()), isIq (isRadio && settings.iq),
      nyquistHz (timing.sampleRateHz / 2.0), shown (bandPlan.input)
{
    if (isRadio)
        shown = { bandPlan.carrierHz - bandPlan.bandwidthHz / 2.0, bandPlan.carrierHz + bandPlan.bandwidthHz / 2.0 };
}

plot::Scale BandGeometry::frequencies() const
{
    return isIq ? plot::Scale { -nyquistHz, nyquistHz } : plot::audioFrequencies (timing.sampleRateHz);
}

std::vector<double> BandGeometry::responseDb (std::span<const double> frequenciesHz) const
{
    const auto gains = powerGains (timing.ofKernel (bandPlan.edges), bandPlan.filtered);
    if (! isRadio)
        return plot::spectrumDb (gains, 0.0, nyquistHz, frequenciesHz, plot::Pooling::peak);

    // The radio modes filter at baseband, which is the same response on both sides of the carrier.
    return plot::sidebandsDb (gains, bandPlan.carrierHz, nyquistHz, frequenciesHz, plot::Pooling::peak);
}

bool BandGeometry::isHighPass() const noexcept
{
    return ! isRadio && shown.lowHz > 0.0 && shown.highHz >= nyquistHz && bandPlan.carrierHz > nyquistHz;
}

void BandGeometry::moveCentre (Settings& settings, double byHz, bool fine) const
{
    if (isHighPass())
        return moveEdge (settings, false, shown.lowHz + byHz, false, fine);

    const auto centreHz = std::clamp (bandPlan.carrierHz + byHz, isIq ? -nyquistHz : 0.0, nyquistHz);
    controlWithId (centreId()).set (settings, roundedHz (centreHz, fine));
}

void BandGeometry::scaleWidth (Settings& settings, double factor, bool fine) const
{
    if (isHighPass())
        return moveEdge (settings, false, shown.lowHz / factor, false, fine);

    const auto widestHz = 2.0 * std::max (bandPlan.carrierHz, nyquistHz - bandPlan.carrierHz);
    const auto widthHz = std::min (bandPlan.bandwidthHz, widestHz) * factor;
    settings.bandwidthHz =
        widthHz >= widestHz ? fullBandwidthHz : roundedHz (std::max (widthHz, bandPlan.transitionHz), fine);
}

void BandGeometry::moveEdge (Settings& settings, bool highEdge, double toHz, bool aroundCarrier, bool fine) const
{
    // Rounding must not pull an edge back from the end of the axis.
    const auto edgeHz = toHz < nyquistHz ? roundedHz (toHz, fine) : toHz;
    if (isRadio || (aroundCarrier && ! isHighPass()))
        settings.bandwidthHz =
            std::max (2.0 * (highEdge ? 1.0 : -1.0) * (edgeHz - bandPlan.carrierHz), bandPlan.transitionHz);
    else
        setEdge (settings, highEdge, highEdge ? edgeHz : openedAtAxisEnd (edgeHz));
}

void BandGeometry::setEdge (Settings& settings, bool highEdge, double edgeHz) const
{
    // A low-pass is half as wide as its bandwidth.
    const auto narrowestHz = bandPlan.transitionHz / (shown.lowHz > 0.0 ? 1.0 : 2.0);
    if (highEdge)
        placeEdges (settings, { shown.lowHz, std::max (edgeHz, shown.lowHz + narrowestHz) });
    else
        placeEdges (settings, { std::min (edgeHz, shown.highHz - bandPlan.transitionHz), shown.highHz });
}

void BandGeometry::setEdges (Settings& settings, Band edges) const
{
    placeEdges (settings, { openedAtAxisEnd (edges.lowHz), edges.highHz });
}

void BandGeometry::placeEdges (Settings& settings, Band edges) const
{
    // The carrier is rounded first, so that the low edge, where a tenth of a hertz shows, is exact.
    const auto highHz = edges.highHz < nyquistHz ? edges.highHz : openTopHz;
    settings.carrierHz = edges.lowHz > 0.0 ? controlWithId ("carrier").snap ((edges.lowHz + highHz) / 2.0) : 0.0;
    settings.bandwidthHz = 2.0 * (edges.lowHz > 0.0 ? settings.carrierHz - edges.lowHz : highHz);
}
} // namespace sincere
