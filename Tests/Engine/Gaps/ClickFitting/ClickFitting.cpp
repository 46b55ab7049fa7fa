// The engine's own Declicker for ctypes, so that the networks are fitted on exactly what they will be given, and the
// gradient of the error that its posterior leaves.
#include "Engine/Dsp/FlushDenormals.h"
#include "Engine/Repair/Clicks/Declicker.h"
#include "Engine/Timing.h"

#include <numeric>

using namespace sincere;

namespace
{
constexpr int traceCount = ClickFeatures::mostPoints * ClickFeatures::tracesPerPoint, taps = ShortPrior::mostTaps;
constexpr int mostStride = 4, longestWindow = mostStride * ClickFeatures::mostPoints;

/// What the estimator learns from. Errors and noise are in units of the usual error. Training/clicks has the same.
struct NoiseExample
{
    std::array<float, traceCount> traces;
    std::array<float, taps> filter;
    std::array<float, longestWindow> errors;

    /// The true noise, from `taps` samples before the window to as many after it.
    std::array<float, longestWindow + 2 * taps> noise;
};

/// Every suspect has one.
struct Suspect
{
    std::array<float, ClickFeatures::featureCount> features;
    float seconds, points, stride, usualError;

    /// The energy of the noise in the window, and what the repair would leave of it.
    float noiseEnergy, energyLeft, logOdds;
};

enum class Answers
{
    /// The true noise is taken out wherever there is some; a repair is made if it does good; or the networks decide.
    trueNoise,
    trueVerdicts,
    fitted
};

/// Runs over a take's first channel.
class Collector final : public Declicker, private PosteriorClient
{
public:
    Collector (ScanFormat scan, const ClickNetworks::Weights& weights, Region& audio, const float* truth,
               Answers source)
        : Declicker (scan, 0, weights), region (audio), clean (truth), answers (source), rateHz (scan.rate.hz)
    {
    }

    void step() { process (region, { .repairClicks = true }, *this); }

    std::span<Suspect> suspects;
    NoiseExample* examples = nullptr;
    int count = 0;

private:
    void take (int, const Posterior& posterior) noexcept override
    {
        for (auto position = posterior.range().start; position < posterior.range().end; ++position)
            if (posterior.outcome (position) != Outcome::unsolved)
            {
                region.channels[0].mean[position] = posterior.mean (position);
                region.channels[0].variance[position] = posterior.variance (position);
            }
    }

    double noiseAt (std::int64_t position) const noexcept
    {
        return position < 0 || position >= region.extent.end ? 0.0
                                                             : region.channels[0].mean[position] - clean[position];
    }

    float review (float fittedLogOdds, std::int64_t onset, Click& noise, const ClickSurvey& measured,
                  const ShortPrior& shortPrior) noexcept override
    {
        double energy = 0.0, gain = 0.0;
        for (auto position = measured.window().start; position < measured.window().end; ++position)
            energy += noiseAt (position) * noiseAt (position);
        for (int i = 0; i < noise.size(); ++i)
        {
            const auto truth = noiseAt (noise.positionOf (i));

            // A tail that was cut off at once would be a click of its own.
            if (answers == Answers::trueNoise)
                noise.excess[i] = truth * std::min (1.0, 4.0 * (noise.size() - i) / noise.size());
            gain += noise.excess[i] * (2.0 * truth - noise.excess[i]);
        }

        constexpr auto sureLogOdds = 3.0f;
        constexpr auto usualErrorsWorthTaking = 10.0;
        const auto doesGood =
            gain > (answers == Answers::trueNoise ? usualErrorsWorthTaking * measured.usualError : 0.0);
        const auto logOdds = answers == Answers::fitted ? fittedLogOdds : doesGood ? sureLogOdds : -sureLogOdds;
        if (count == std::ssize (suspects))
            return logOdds;

        if (examples != nullptr)
            writeExample (examples[count], measured, shortPrior);
        suspects[count++] = { measured.features.values,
                              static_cast<float> (static_cast<double> (onset) / rateHz),
                              static_cast<float> (measured.features.points),
                              static_cast<float> (measured.stride),
                              static_cast<float> (measured.usualError),
                              static_cast<float> (energy),
                              static_cast<float> (energy - gain),
                              logOdds };
        return logOdds;
    }

    void writeExample (NoiseExample& example, const ClickSurvey& measured, const ShortPrior& shortPrior) const noexcept
    {
        example = {};
        for (int point = 0; point < measured.features.points; ++point)
            std::ranges::copy (measured.features.traces[point], &example.traces[point * ClickFeatures::tracesPerPoint]);
        std::ranges::transform (shortPrior.filter(), example.filter.begin(),
                                [] (double tap) { return static_cast<float> (tap); });

        const auto [start, end] = measured.window();
        const auto unit = std::sqrt (measured.usualError);
        for (auto position = start - taps; position < end + taps; ++position)
            example.noise[position - start + taps] = static_cast<float> (noiseAt (position) / unit);
        for (auto position = start; position < end; ++position)
        {
            double error = 0.0;
            for (int k = 0; k <= shortPrior.order(); ++k)
                error += shortPrior.filter()[k] * region.channels[0].mean[position - k];
            example.errors[position - start] = static_cast<float> (error / unit);
        }
    }

    Region& region;
    const float* clean;
    Answers answers;
    double rateHz;
};

/// The transpose of a filter, or the filter itself, on signals that are zero outside their spans.
void convolve (std::span<const double> filter, std::span<const double> from, std::span<double> to, bool isTransposed)
{
    std::ranges::fill (to, 0.0);
    for (std::size_t k = 0; k < filter.size(); ++k)
    {
        const auto* input = from.data() + (isTransposed ? k : 0);
        auto* output = to.data() + (isTransposed ? 0 : k);
        for (std::size_t n = 0; n + k < from.size(); ++n)
            output[n] += filter[k] * input[n];
    }
}
} // namespace

/// Repairs the first of the channels in place, and returns how many suspects it wrote. `examples` may be null.
extern "C" [[gnu::visibility ("default")]] int declick (int rateHz, int window, int channels, int length, float* audio,
                                                        const float* clean, const ClickNetworks::Weights* weights,
                                                        int answers, int room, Suspect* suspects,
                                                        NoiseExample* examples)
{
    const FlushDenormals flushDenormals;
    const Timing timing (static_cast<Window> (window), rateHz);
    const ScanFormat format { { timing.sampleRateHz }, timing.tickSamples, timing.repairSamples };
    const auto count = static_cast<std::size_t> (length);
    Region region (format.rate, channels, length + rateHz / 2);
    for (int channel = 0; channel < channels; ++channel)
    {
        region.channels[channel].observed.write (0, { audio + channel * count, count });
        region.channels[channel].mean.write (0, { audio + channel * count, count });
    }

    Collector collector (format, *weights, region, clean, static_cast<Answers> (answers));
    collector.suspects = { suspects, static_cast<std::size_t> (room) };
    collector.examples = examples;
    while ((region.extent.end += format.stepSamples) <= length)
        collector.step();
    region.channels[0].mean.read (0, { audio, count });
    return collector.count;
}

/// The loss of one example is log (floor + energy of the error) + `whitenedWeight` log (`whitenedFloor` + energy of the
/// whitened error). Adds its gradient for each shape. `record` holds the example's filter, errors and noise, unpadded.
extern "C" [[gnu::visibility ("default")]] void
clickLosses (int count, const float* const* records, const int* points, const int* strides, const float* floors,
             float whitenedWeight, float whitenedFloor, const NoiseShape* shapes, NoiseShape* gradients, float* losses)
{
    const FlushDenormals flushDenormals;
    Click click (longestWindow);
    BandedPosterior posterior (longestWindow);
    std::vector<double> values, miss, whitened, slopes, adjoint, mean;
    for (int example = 0; example < count;
         ++example, shapes += ClickFeatures::mostPoints, gradients += ClickFeatures::mostPoints)
    {
        const auto stride = strides[example], length = points[example] * stride;
        values.assign (records[example], records[example] + 3 * taps + 2 * length);
        const auto filter = std::span (values).first (taps), errors = std::span (values).subspan (taps, length);
        const auto unit = std::transform_reduce (filter.begin(), filter.end(), filter.begin(), 0.0);
        click.offsets.resize (length);
        std::iota (click.offsets.begin(), click.offsets.end(), 0);
        click.setNoise ({ shapes, static_cast<std::size_t> (points[example]) }, stride, unit);
        posterior.factor (filter, errors, click.offsets, click.precisions);

        mean.assign (length + 2 * taps, 0.0);
        for (int n = 0; n < length; ++n)
            mean[taps + n] = posterior.excess (n);
        slopes = whitened = adjoint = miss = mean;
        std::transform (mean.begin(), mean.end(), errors.end(), miss.begin(), std::minus());
        convolve (filter, miss, whitened, false);
        std::fill_n (whitened.begin(), taps, 0.0);
        convolve (filter, whitened, slopes, true);

        const auto energy =
            std::transform_reduce (miss.begin() + taps, miss.end() - taps, miss.begin() + taps, 1.0 * floors[example]);
        const auto whitenedEnergy =
            std::transform_reduce (whitened.begin(), whitened.end(), whitened.begin(), 1.0 * whitenedFloor);
        losses[example] = static_cast<float> (std::log (energy) + whitenedWeight * std::log (whitenedEnergy));
        for (auto n = taps; n < taps + length; ++n)
            adjoint[n] = 2.0 * (miss[n] / energy + whitenedWeight * slopes[n] / whitenedEnergy);
        posterior.applyCovariance (std::span (adjoint).subspan (taps));

        // The mean solves M x = b, so a weight of M moves the loss by -adjoint' (dM) x.
        for (int n = 0; n < length + 2; ++n)
        {
            const auto point = std::min (n / stride, points[example] - 1);
            const auto weights = Click::precisionsOf (shapes[point], stride, unit);
            for (std::size_t order = 0; order < weights.size(); ++order)
            {
                const auto& factors = Click::differences[order];
                const auto difference = [&, at = taps + n] (const std::vector<double>& signal)
                { return factors[0] * signal[at] + factors[1] * signal[at - 1] + factors[2] * signal[at - 2]; };
                gradients[point][order] -=
                    static_cast<float> (weights[order] * difference (adjoint) * difference (mean));
            }
        }
    }
}
