#include "Bounce/BounceFixture.h"

#include <complex>
#include <numbers>

namespace sincere::test
{
namespace
{
constexpr int spectralRateHz = 16000, spectralFrames = 4 * spectralRateHz;

std::span<const float> partOf (const Signal& audio, double startSeconds, double endSeconds)
{
    return std::span (audio).subspan (std::lround (startSeconds * spectralRateHz),
                                      std::lround ((endSeconds - startSeconds) * spectralRateHz));
}

/// By a plain Fourier sum under a Hann taper, as the level of white noise.
double levelAt (std::span<const float> audio, double frequencyHz)
{
    std::complex<double> sum;
    const auto length = static_cast<double> (audio.size());
    for (int n = 0; n < length; ++n)
        sum += std::pow (std::sin (std::numbers::pi * n / length), 2.0) * audio[n]
               * std::polar (1.0, 2.0 * std::numbers::pi * frequencyHz * n / spectralRateHz);
    return std::norm (sum) / (0.375 * length);
}

/// A chord in a room's noise, with a loud beep between its notes that is marked in time and frequency.
struct SpectralFixture : BounceFixture
{
    SpectralFixture()
    {
        job.settings.window = Window::whole;
        job.marked = { { 1.98, 2.32, FrequencyBand { 850.0, 1150.0 } } };
    }

    void addBeep (double startSeconds, double seconds, double frequencyHz)
    {
        const auto length = static_cast<int> (seconds * spectralRateHz), ramp = spectralRateHz / 50;
        const auto beep = tone (length, frequencyHz, spectralRateHz, 0.3);
        for (int n = 0; n < length; ++n)
        {
            const auto rise = std::min (1.0, std::min (n, length - 1 - n) / static_cast<double> (ramp));
            input[std::lround (startSeconds * spectralRateHz) + n] +=
                beep[n] * static_cast<float> (std::pow (std::sin (rise * std::numbers::pi / 2.0), 2.0));
        }
    }

    Signal bounced()
    {
        writeSound (job.input, soundOf ({ input }, SF_FORMAT_WAV | SF_FORMAT_FLOAT, spectralRateHz));
        bounce (job);
        return readSound (job.output).narrow (0);
    }

    Signal clean = sumOf (sumOf (tone (spectralFrames, 880.0, spectralRateHz, 0.05), //
                                 tone (spectralFrames, 3000.0, spectralRateHz, 0.05)),
                          seededNoise (spectralFrames, 1, 0.003));
    Signal input = clean;
};
} // namespace

TEST_CASE_METHOD (SpectralFixture, "A beep marked in its band goes, and the notes and all else stay")
{
    job.settings.window = GENERATE (Window::live, Window::whole);
    job.deviationFile = folder / "std.wav";
    job.labelsFile = folder / "labels.txt";
    addBeep (2.0, 0.3, 1000.0);
    const auto output = bounced();

    CHECK (relativeErrorDb (partOf (output, 2.0, 2.3), partOf (clean, 2.0, 2.3)) < -25.0);
    CHECK (std::ranges::equal (partOf (output, 0.0, 1.96), partOf (input, 0.0, 1.96)));
    CHECK (std::ranges::equal (partOf (output, 2.34, 4.0), partOf (input, 2.34, 4.0)));
    Signal change (input.size());
    std::ranges::transform (output, input, change.begin(), std::minus());
    for (const auto hertz : { 300.0, 2000.0, 3000.0 })
        CHECK (10.0 * std::log10 (levelAt (partOf (change, 1.9, 2.4), hertz) / (0.003 * 0.003)) < -25.0);

    const auto deviation = readSound (job.deviationFile).narrow (0);
    int covered = 0;
    for (int n = 2 * spectralRateHz; n < 23 * spectralRateHz / 10; ++n)
        covered += std::abs (output[n] - clean[n]) <= 1.96f * deviation[n] ? 1 : 0;
    CHECK (covered > 0.9 * 0.3 * spectralRateHz);
    CHECK (peakOf (deviation) < 0.03);
    CHECK (readLabels (job.labelsFile, spectralRateHz).at (0).time.band == job.marked[0].band);
}

TEST_CASE_METHOD (SpectralFixture, "A note under the beep is carried through from both sides")
{
    addBeep (2.0, 0.3, 884.0);
    job.marked[0].band = FrequencyBand { 700.0, 1050.0 };
    CHECK (relativeErrorDb (partOf (bounced(), 2.0, 2.3), partOf (clean, 2.0, 2.3)) < -14.0);
}

TEST_CASE_METHOD (SpectralFixture, "A repair within a band leaves the room's noise, not a hole")
{
    input = clean = seededNoise (spectralFrames, GENERATE (1U, 2U, 3U), 0.003);
    addBeep (1.5, 1.0, 1000.0);
    job.marked = { { 1.48, 2.52, FrequencyBand { 850.0, 1150.0 } } };
    const auto output = bounced();

    auto level = 0.0;
    for (int hertz = 985; hertz < 1015; ++hertz)
        level += levelAt (partOf (output, 1.5, 2.5), hertz) / 30.0;
    CHECK (10.0 * std::log10 (level / (0.003 * 0.003)) == Approx (-2.0).margin (6.0));
}

TEST_CASE_METHOD (SpectralFixture, "A dropout in a box is filled within the band, however loosely the box is drawn")
{
    const auto marginSeconds = GENERATE (0.0, 0.02, 0.4);
    const auto startSeconds = GENERATE (0.45, 2.0);
    std::fill_n (input.begin() + std::lround (startSeconds * spectralRateHz), spectralRateHz / 100, 0.0f);
    job.marked = { { startSeconds - marginSeconds, startSeconds + 0.01 + marginSeconds,
                     FrequencyBand { 200.0, 2000.0 } } };
    job.settings.repairDropouts = GENERATE (false, true);
    const auto output = bounced();
    const auto lostAt = [&] (double hertz)
    {
        Signal error (input.size());
        std::ranges::transform (output, clean, error.begin(), std::minus());
        const auto levelOf = [&] (const Signal& audio)
        { return levelAt (partOf (audio, startSeconds, startSeconds + 0.01), hertz); };
        return 10.0 * std::log10 (levelOf (error) / levelOf (clean));
    };
    CHECK (lostAt (880.0) < -20.0);
    CHECK ((job.settings.repairDropouts ? lostAt (3000.0) < -20.0 : std::abs (lostAt (3000.0)) < 0.2));
}

TEST_CASE_METHOD (SpectralFixture, "Marks may overlap, follow one another and lie at the file's ends")
{
    const FrequencyBand band { 950.0, 1300.0 };
    addBeep (0.0, 3.0, 1120.0);
    addBeep (3.7, 0.3, 1120.0);
    job.marked = { { 0.0, 1.6, band }, { 1.5, 3.02, band }, { 2.0, 2.2, band }, { 3.68, 4.5, band } };
    CHECK (relativeErrorDb (bounced(), clean) < -20.0);
}

TEST_CASE_METHOD (SpectralFixture, "What is removed, bypass and protection all refer to the true input")
{
    addBeep (2.0, 0.3, 1000.0);
    const auto output = bounced();
    job.settings.listen = Listen::removed;
    CHECK (relativeErrorDb (sumOf (bounced(), output), input) < -130.0);

    job.settings.listen = Listen::output;
    job.protectedRanges = { { { 1.9, 2.4 } } };
    CHECK ((bounced() == input));

    job.protectedRanges.clear();
    job.settings.bypass = true;
    CHECK ((bounced() == input));
}

TEST_CASE_METHOD (SpectralFixture, "A mark in a band is refused if it is too long or above the audio")
{
    bounced();
    job.marked = { { 0.5, 2.6, FrequencyBand { 100.0, 200.0 } } };
    checkRefused ("up to 2 s");
    job.marked = { { 0.5, 0.6, FrequencyBand { 9000.0, 12000.0 } } };
    checkRefused ("nothing above 8000 Hz");
}
} // namespace sincere::test
