#include "Engine/Repair/Clicks/Click.h"
#include "Synthesis.h"

#include <Eigen/LU>

namespace sincere::test
{
namespace
{
Settings declickingIn (Window window)
{
    return { .window = window, .repairClicks = true };
}

/// The stylus's velocity through the poles and the zero of RIAA playback, a cartridge's treble and a rumble filter.
Signal playedBack (Signal signal, double rateHz)
{
    const auto shareOf = [rateHz] (double microseconds) { return 1.0 - std::exp (-1e6 / (microseconds * rateHz)); };
    double bass = 0.0, treble = 0.0, cartridge = 0.0, rumble = 0.0;
    for (auto& sample : signal)
    {
        bass += shareOf (3180.0) * (sample - bass);
        treble += shareOf (75.0) * (0.1 * sample + 0.9 * bass - treble);
        cartridge += shareOf (15.0) * (treble - cartridge);
        rumble += shareOf (5000.0) * (cartridge - rumble);
        sample = static_cast<float> (cartridge - rumble);
    }
    return signal;
}

/// Specks of 40 to 300 microseconds at random times, whose sizes have a heavy tail.
Signal crackle (int length, double rateHz, double perSecond, unsigned seed)
{
    std::mt19937 random (seed);
    const auto uniform = [&] { return (static_cast<double> (random()) + 0.5) / 0x1p32; };
    Signal velocity (length);
    for (auto count = std::lround (perSecond * length / rateHz); count > 0; --count)
    {
        const auto start = static_cast<int> (1000.0 + uniform() * (length - 2000));
        const auto width = 2 + samplesIn (0.04 + 0.26 * uniform(), rateHz);
        const auto size = (uniform() < 0.5 ? 1.0 : -1.0) / std::sqrt (0.003 + uniform());
        for (int n = 0; n < width; ++n)
            velocity[start + n] += static_cast<float> (size * std::sin (twoPi * (n + 0.5) / width));
    }
    return playedBack (velocity, rateHz);
}

/// A tick with a peak of 1, and the tone arm's ringing.
Signal scratch (double rateHz, double ringing, double pitchHz, double decayMs)
{
    Signal tick (samplesIn (250.0, rateHz));
    for (int n = 0, width = samplesIn (0.12, rateHz); n < width; ++n)
        tick[n] = static_cast<float> (0.1 + std::sin (twoPi * (n + 0.5) / width));
    tick = playedBack (tick, rateHz);
    tick = scaled (tick, 1.0 / peakOf (tick));
    for (int n = 0; n < std::ssize (tick); ++n)
        tick[n] += static_cast<float> (ringing * std::sin (twoPi * pitchHz * n / rateHz)
                                       * std::exp (-1000.0 * n / (decayMs * rateHz)));
    return tick;
}

Signal withSoundAt (Signal signal, int start, const Signal& sound, double gain)
{
    for (std::size_t n = 0; n < sound.size(); ++n)
        signal[start + n] += static_cast<float> (gain * sound[n]);
    return signal;
}

double repairGainDb (const Signal& clean, const Signal& input, const Signal& output)
{
    return relativeErrorDb (input, clean) - relativeErrorDb (output, clean);
}

/// Of the samples that have an interval, the share that lies inside it.
double coveredShare (const Signal& clean, const Rendered& result)
{
    double repaired = 0.0, covered = 0.0;
    for (std::size_t n = 0; n < clean.size(); ++n)
        if (const auto deviation = result.deviation[0][n]; deviation > 0.0f)
        {
            ++repaired;
            covered += std::abs (result.output[0][n] - clean[n]) <= 1.96f * deviation ? 1.0 : 0.0;
        }
    return covered / repaired;
}
} // namespace

TEST_CASE ("A click's posterior is the dense one, for any noise at any samples")
{
    const auto seed = GENERATE (1U, 2U, 3U);
    const auto stride = GENERATE (1, 2);
    constexpr int points = 40;
    constexpr double unit = 3.0;
    const auto length = points * stride;
    const auto dice = seededNoise (3 * points, seed, 3.0);
    std::vector<NoiseShape> shapes (points);
    for (int point = 0; point < points; ++point)
        shapes[point] = { dice[3 * point], dice[3 * point + 1], dice[3 * point + 2] };

    // The programme is whitened by A. The noise's value and differences are independent, and it is 0 where silent.
    const std::array filter { 1.0, -1.5, 0.7, 0.1 };
    Eigen::MatrixXd whitener = Eigen::MatrixXd::Zero (length, length);
    for (int k = 0; k < std::ssize (filter); ++k)
        whitener.diagonal (-k).setConstant (filter[k]);
    Eigen::MatrixXd step = Eigen::MatrixXd::Identity (length + 2, length + 2), difference = step;
    Eigen::MatrixXd noisePrecision = 0.0 * step;
    step.diagonal (-1).setConstant (-1.0);
    for (int order = 0; order < 3; ++order, difference = stride * step * difference)
        for (int n = 0; n < length + 2; ++n)
            noisePrecision += unit * std::exp (shapes[std::min (n / stride, points - 1)][order])
                              * difference.row (n).transpose() * difference.row (n);
    std::vector<int> noisy;
    for (int n = 0; n < length; ++n)
        if (shapes[n / stride][0] <= 2.0f)
            noisy.push_back (n);
    REQUIRE (std::ssize (noisy) < length);

    Eigen::MatrixXd noise = Eigen::MatrixXd::Zero (length, length);
    noise (noisy, noisy) = Eigen::MatrixXd (noisePrecision (noisy, noisy)).inverse().eval();
    const Eigen::MatrixXd gain = noise * (noise + (whitener.transpose() * whitener).inverse()).inverse();
    const auto samples = seededNoise (length, seed + 10, 1.0);
    const Eigen::VectorXd observed = Eigen::VectorXf::Map (samples.data(), length).cast<double>();
    const Eigen::VectorXd mean = gain * observed, errors = whitener * observed;
    const Eigen::MatrixXd covariance = noise - gain * noise;

    Click click (length);
    click.offsets = noisy;
    click.setNoise (shapes, stride, unit);
    BandedPosterior posterior (length);
    posterior.factor (filter, { errors.data(), samples.size() }, click.offsets, click.precisions);
    posterior.findVariances();
    for (int i = 0; i < click.size(); ++i)
    {
        CHECK (posterior.excess (i) == Approx (mean[noisy[i]]).margin (1e-6));
        CHECK (posterior.variance (i) == Approx (covariance (noisy[i], noisy[i])).epsilon (1e-5));
    }
}

TEST_CASE ("A record's crackle is reduced, sparse or dense, at any rate, and the intervals cover")
{
    const auto window = GENERATE (Window::live, Window::mix);
    const auto [rateHz, perSecond, reachedDb] = GENERATE (
        table<double, double, double> ({ { 44100.0, 20.0, 16.0 }, { 48000.0, 200.0, 5.0 }, { 96000.0, 100.0, 5.0 } }));
    CAPTURE (window, rateHz, perSecond);

    const auto clean = chord (samplesIn (800.0, rateHz), rateHz);
    const auto surface = crackle (static_cast<int> (clean.size()), rateHz, perSecond, 1);
    const auto input = sumOf (clean, scaled (surface, 0.1 * rmsOf (clean) / rmsOf (surface)));
    const auto result = render ({ input }, declickingIn (window), { .sampleRateHz = rateHz, .withDeviation = true });
    CHECK (repairGainDb (clean, input, result.output[0]) > reachedDb);
    CHECK (coveredShare (clean, result) > 0.75);
    CHECK (isExactOutsideEvents (result, input));
}

TEST_CASE ("A scratch's thump is taken out, and the bass under it is kept")
{
    const auto window = GENERATE (Window::mix, Window::master);
    const auto [rateHz, pitchHz, decayMs, reachedDb] = GENERATE (table<double, double, double, double> (
        { { 44100.0, 30.0, 20.0, 33.0 }, { 48000.0, 70.0, 10.0, 20.0 }, { 96000.0, 140.0, 15.0, 15.0 } }));
    CAPTURE (window, rateHz, pitchHz);

    const auto length = samplesIn (800.0, rateHz), start = samplesIn (450.0, rateHz);
    const auto bass = tone (length, 82.0, rateHz, 0.1);
    const auto clean = sumOf (chord (length, rateHz), bass);
    const auto input = withSoundAt (clean, start, scratch (rateHz, 0.4, pitchHz, decayMs), 0.6);
    const auto result = render ({ input }, declickingIn (window), { .sampleRateHz = rateHz, .withDeviation = true });
    CHECK (repairGainDb (clean, input, result.output[0]) > reachedDb);
    CHECK (errorDbIn (result.output[0], clean, start, samplesIn (50.0, rateHz)) < -20.0);
    CHECK (coveredShare (clean, result) > 0.78);
    CHECK (isExactOutsideEvents (result, input));
}

TEST_CASE ("A tick takes no bass with it, even where a note or a kick drum begins")
{
    const auto window = GENERATE (from_range (everyWindow));
    const auto [gain, decaySeconds] = GENERATE (table<double, double> ({ { 0.0, 1.0 }, { 0.15, 1.0 }, { 0.6, 0.08 } }));
    CAPTURE (window, gain);

    const auto note = sampled (14000, [decay = decaySeconds] (double t)
                               { return std::sin (twoPi * 60.0 * t) * std::exp (-t / decay); });
    const auto clean = withSoundAt (chord (34000), 20000, note, gain);
    const auto input = withSoundAt (clean, 20000, scratch (48000.0, 0.0, 0.0, 1.0), 0.4);
    const auto output = render ({ input }, declickingIn (window)).output[0];
    CHECK (errorDbIn (output, clean, 20200, 4800) < -36.0);
}

TEST_CASE ("A pulse in digital silence is left, unless the sound before it had clicks")
{
    auto input = withZeros (chord (40000), 24000, 16000);
    input[32000] = 0.3f;
    CHECK (render ({ input }, declickingIn (Window::mix)).output[0] == input);
    for (const auto position : { 6000, 11000, 15000, 21000 })
        input[position] += 0.3f;
    CHECK (std::abs (render ({ input }, declickingIn (Window::mix)).output[0][32000]) < 0.003f);
}

TEST_CASE ("Drums are spared under crackle")
{
    const auto window = GENERATE (from_range (everyWindow));
    auto drums = seededNoise (72000, 7, 0.15);
    for (int n = 0; n < std::ssize (drums); ++n)
    {
        const auto age = (n + 5000) % 9000 / 48000.0;
        drums[n] = static_cast<float> (drums[n] * std::exp (-age / 0.012)
                                       + 0.3 * std::sin (twoPi * 110.0 * age) * std::exp (-age / 0.03));
    }
    const auto clean = sumOf (drums, seededNoise (72000, 8, 1e-3));
    const auto surface = crackle (72000, 48000.0, 100.0, 2);
    const auto input = sumOf (clean, scaled (surface, 0.1 * rmsOf (clean) / rmsOf (surface)));
    const auto output = render ({ input }, declickingIn (window)).output[0];

    CAPTURE (window);
    CHECK (repairGainDb (clean, input, output) > 5.0);
    for (int hit = 4000; hit < 70000; hit += 9000)
        CHECK (errorDbIn (output, input, hit, 240) < -25.0);
}

TEST_CASE ("A click is found sooner if the other channel shows that it lies outside the programme's image")
{
    const auto clean = sumOf (chord (12000), seededNoise (12000, 6, 0.003));
    auto settings = declickingIn (Window::mix);
    std::size_t foundOpposed = 0, foundAlone = 0, foundCentred = 0;
    for (unsigned seed = 1; seed <= 12; ++seed)
    {
        const auto click = seededNoise (6, seed, 0.01 * (seed + 1));
        const auto left = withSoundAt (clean, 6000, click, 1.0), opposed = withSoundAt (clean, 6000, click, -1.0);
        settings.link = Link::automatic;
        const auto alone = render ({ left }, settings).output[0];
        const auto twins = render ({ left, left }, settings).output;
        foundOpposed += render ({ left, opposed }, settings).output[0] != left ? 1 : 0;
        foundAlone += alone != left ? 1 : 0;
        foundCentred += twins[0] != left ? 1 : 0;
        CHECK (twins[0] == twins[1]);

        settings.link = Link::off;
        CHECK (render ({ left, opposed }, settings).output[0] == alone);
    }
    CHECK (foundOpposed > foundAlone);
    CHECK (foundAlone > foundCentred);
}
} // namespace sincere::test
