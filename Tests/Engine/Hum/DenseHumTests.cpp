#include "Engine/Hum/HumSpectrogram.h"
#include "Engine/Hum/MainsPhase.h"
#include "Engine/Hum/NarrowBand.h"
#include "Support/Catch.h"
#include "Support/Signals.h"

#include <Eigen/Cholesky>
#include <numbers>

using namespace sincere;
using namespace sincere::test;

namespace
{
constexpr int denseFrames = 130;
constexpr double denseHopSeconds = 0.04;

struct DenseAnswer
{
    double mean, variance;
};

/// Textbook regression on the frames, with the kernel taking times in seconds.
DenseAnswer regress (const std::function<double (double, double)>& kernel, const Signal& values,
                     const Signal& precisions, double frame)
{
    Eigen::MatrixXd covariance (denseFrames, denseFrames);
    Eigen::VectorXd cross (denseFrames), observed (denseFrames);
    const auto time = frame * denseHopSeconds;
    for (int row = 0; row < denseFrames; ++row)
    {
        for (int column = 0; column < denseFrames; ++column)
            covariance (row, column) = kernel (row * denseHopSeconds, column * denseHopSeconds);
        covariance (row, row) += 1.0 / precisions[row];
        cross (row) = kernel (row * denseHopSeconds, time);
        observed (row) = values[row];
    }
    const Eigen::VectorXd weights = covariance.llt().solve (cross);
    return { weights.dot (observed), kernel (time, time) - weights.dot (cross) };
}

/// They range over 30 dB, as between words and pauses.
Signal unevenPrecisions (float typical)
{
    auto precisions = seededNoise (denseFrames, 3, 1.5);
    for (auto& precision : precisions)
        precision = typical * std::exp (precision);
    return precisions;
}
} // namespace

TEST_CASE ("A harmonic's posterior is that of the sinc kernel")
{
    constexpr double widthHz = 0.35, steady = 1.0, drift = 0.01;
    const auto frame = GENERATE (0.0, 64.0, 101.3, 132.0);
    const auto precisions = unevenPrecisions (30.0f);
    const auto real = sumOf (seededNoise (denseFrames, 1), tone (denseFrames, 0.05, 25.0, 0.3, 1.0));
    const auto imaginary = sumOf (seededNoise (denseFrames, 2), Signal (denseFrames, 0.8f));

    const NarrowBand band (denseFrames, denseHopSeconds, widthHz);
    const auto basis = band.basisAt (frame);
    const auto posterior = band.condition ({ steady, drift }, { real, imaginary, precisions }, basis);

    const auto kernel = [] (double first, double second)
    {
        const auto angle = std::numbers::pi * widthHz * (first - second);
        return steady + drift * (angle == 0.0 ? 1.0 : std::sin (angle) / angle);
    };
    const auto dense = regress (kernel, real, precisions, frame);
    CHECK (posterior.meanAt (basis).real() == Approx (dense.mean).margin (1e-4));
    CHECK (posterior.meanAt (basis).imag()
           == Approx (regress (kernel, imaginary, precisions, frame).mean).margin (1e-4));
    CHECK (posterior.variance == Approx (dense.variance).epsilon (0.005));
}

TEST_CASE ("The mains' phase is the posterior of an integrated random walk")
{
    const auto frame = GENERATE (0.0, 64.0, 129.0, 132.0);
    const auto precisions = unevenPrecisions (1000.0f);
    const auto errors = sumOf (seededNoise (denseFrames, 1, 0.03), tone (denseFrames, 0.1, 25.0, 0.2));
    Signal weighted (denseFrames);
    std::transform (errors.begin(), errors.end(), precisions.begin(), weighted.begin(), std::multiplies());

    MainsPhase phase (denseFrames, denseHopSeconds);
    phase.start (50.0);
    phase.correct (precisions, weighted);

    // It starts within 1 radian and 0.05 Hz, and its frequency walks by 0.01 Hz in a second.
    constexpr double perHz = 2.0 * std::numbers::pi;
    const auto kernel = [] (double first, double second)
    {
        const auto early = std::min (first, second), late = std::max (first, second);
        return 1.0 + perHz * perHz * (0.0025 * first * second + 1e-4 * early * early * (3.0 * late - early) / 6.0);
    };
    const auto dense = regress (kernel, errors, precisions, frame);
    CHECK (phase.at (frame).radians - perHz * 50.0 * frame * denseHopSeconds == Approx (dense.mean).margin (1e-6));
    CHECK (phase.at (frame).phaseVariance == Approx (dense.variance).epsilon (1e-4));
}

TEST_CASE ("The spectrogram gives a tone's amplitude and phase between its bins")
{
    const Timing timing (Window::mix, GENERATE (8000.0, 44100.0, 48000.0, 384000.0));
    const auto frequencyHz = GENERATE (49.3, 61.0, 1234.5, 3900.0);
    HumSpectrogram spectrogram (timing, 0);

    const auto samples = tone (3 * spectrogram.hopSamples, frequencyHz, timing.sampleRateHz, 0.5, 1.0);
    for (std::size_t start = 0; start < samples.size(); start += timing.tickSamples)
        if (spectrogram.push (std::span (samples).subspan (start, timing.tickSamples)))
            spectrogram.analyse();

    const auto expected = std::polar (0.5, 1.0 + std::numbers::pi * (4.0 * frequencyHz * spectrogram.hopSeconds - 0.5));
    const std::array asked { static_cast<float> (frequencyHz) };
    std::array<float, 1> real {}, imaginary {};
    spectrogram.measure (asked, 1, 0.0f, { real, imaginary });
    CHECK (std::abs (std::complex<double> (real[0], imaginary[0]) - expected) < 5e-4);
}
