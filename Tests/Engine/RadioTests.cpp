#include "Engine/Fixtures.h"

#include <complex>

using namespace sincere;
using namespace sincere::test;

namespace
{
constexpr double radioRateHz = 48000.0;
constexpr int radioSecond = 48000;

/// A C-QUAM station, from the scheme's formulas.
struct Station
{
    Signal left, right;
    double frequencyHz = 0.0, driftHzPerSecond = 0.0, phaseRadians = 0.0, level = 0.3, pilotDepth = 0.05;

    Channels transmitIq() const
    {
        Channels iq (2, Signal (left.size()));
        for (std::size_t n = 0; n < left.size(); ++n)
        {
            const auto t = static_cast<double> (n) / radioRateHz, envelope = 1.0 + left[n] + right[n];
            const auto stereo = std::atan2 (left[n] - right[n] + pilotDepth * std::sin (twoPi * 25.0 * t), envelope);
            const auto z = std::polar (level * envelope,
                                       stereo + phaseRadians + twoPi * t * (frequencyHz + 0.5 * driftHzPerSecond * t));
            iq[0][n] = static_cast<float> (z.real());
            iq[1][n] = static_cast<float> (z.imag());
        }
        return iq;
    }
};

Station twoToneStation (int seconds = 3)
{
    return { tone (seconds * radioSecond, 700.0, radioRateHz, 0.4),
             tone (seconds * radioSecond, 1100.0, radioRateHz, 0.15) };
}

Settings iqReceiver (Window window = Window::mix)
{
    return { .mode = Mode::demodulate,
             .bandwidthHz = 20000.0,
             .window = window,
             .scheme = Scheme::cquam,
             .emphasis = Emphasis::none,
             .iq = true };
}

/// A tone after NRSC-1's analogue network, which has a zero at 2122 Hz and a pole at 8700 Hz.
Signal emphasisedTone (int length, double frequencyHz, double amplitude)
{
    const auto gain = std::complex (1.0, frequencyHz / 2122.0) / std::complex (1.0, frequencyHz / 8700.0);
    return tone (length, frequencyHz, radioRateHz, amplitude * std::abs (gain), std::arg (gain));
}

/// With a constant added, as a receiver's converter does.
Channels withDcOffset (Channels iq, double amplitude)
{
    for (int part = 0; part < 2; ++part)
        iq[part] =
            sumOf (iq[part], Signal (iq[part].size(), static_cast<float> (amplitude * (part == 0 ? 0.6 : -0.8))));
    return iq;
}

/// The worse channel's error over half a second.
double stereoErrorDb (const Channels& heard, const Station& station, double fromSeconds)
{
    const auto part = [&] (const Signal& signal)
    { return std::span (signal).subspan (int (fromSeconds * radioSecond), radioSecond / 2); };
    return std::max (relativeErrorDb (part (heard[0]), part (station.left)),
                     relativeErrorDb (part (heard[1]), part (station.right)));
}
} // namespace

TEST_CASE ("The qam carrier follows the timeline, with no drift after a day")
{
    const auto window = GENERATE (from_range (everyWindow));
    const auto start =
        GENERATE (std::int64_t { 0 }, std::int64_t { -777 }, std::int64_t { 24 } * 3600 * radioSecond + 5);
    CAPTURE (window, start);

    // 12345.603 Hz, in whole numbers so that the phase here is exact.
    constexpr std::int64_t carrierMilliHz = 12345603, period = std::int64_t { 1000 } * radioSecond;
    const auto programme = twoToneStation (1);
    Signal sent (radioSecond);
    for (int n = 0; n < radioSecond; ++n)
    {
        const auto angle = twoPi * static_cast<double> ((start + n) * carrierMilliHz % period) / period;
        sent[n] = static_cast<float> (programme.left[n] * std::cos (angle) + programme.right[n] * std::sin (angle));
    }

    Settings settings {
        .mode = Mode::modulate, .carrierHz = 12345.6, .carrierFineHz = 0.003, .bandwidthHz = 9000.0, .window = window
    };
    const auto modulated = render ({ programme.left, programme.right }, settings, { .timelineStart = start }).output;
    CHECK (modulated[0] == modulated[1]);
    CHECK (relativeErrorDb (inner (modulated[0], 15000), inner (sent, 15000)) < -100.0);

    settings.mode = Mode::demodulate;
    const auto heard = render ({ sent }, settings, { .timelineStart = start }).output;
    CHECK (relativeErrorDb (inner (heard[0], 15000), inner (programme.left, 15000)) < -100.0);
    CHECK (relativeErrorDb (inner (heard[1], 15000), inner (programme.right, 15000)) < -100.0);
}

TEST_CASE ("C-QUAM locks within a second, off tune and at any phase and level")
{
    const auto window = GENERATE (from_range (everyWindow));
    auto station = twoToneStation();
    std::tie (station.frequencyHz, station.phaseRadians, station.level) =
        GENERATE (table<double, double, double> ({ { -199.0, 3.1, 0.5 }, { 0.0, -1.6, 1e-4 }, { 137.3, 0.7, 20.0 } }));
    CAPTURE (window, station.frequencyHz);

    const auto heard = render (station.transmitIq(), iqReceiver (window));
    CHECK (stereoErrorDb (heard.output, station, 1.0) < -30.0);
    CHECK (stereoErrorDb (heard.output, station, 2.0) < -50.0);
    CHECK (heard.radio.locked);
    CHECK (heard.radio.pilot);
    CHECK (heard.radio.offsetHz == Approx (station.frequencyHz).margin (0.05));
}

TEST_CASE ("C-QUAM follows a drifting carrier")
{
    auto station = twoToneStation (4);
    station.driftHzPerSecond = 2.0;
    CHECK (stereoErrorDb (render (station.transmitIq(), iqReceiver()).output, station, 3.0) < -45.0);
}

TEST_CASE ("C-QUAM is heard from a real carrier, from a tuning offset, and with Q on the left")
{
    auto station = twoToneStation();
    auto settings = iqReceiver();

    station.frequencyHz = -9040.0;
    settings.tuneHz = -9000.0;
    const auto iq = station.transmitIq();
    const auto heard = render (iq, settings).output;
    CHECK (stereoErrorDb (heard, station, 2.0) < -50.0);

    settings.swapIq = true;
    CHECK (render ({ iq[1], iq[0] }, settings).output == heard);

    station.frequencyHz = 12040.0;
    settings.iq = false;
    settings.carrierHz = 12000.0;
    CHECK (stereoErrorDb (render ({ station.transmitIq()[0] }, settings).output, station, 2.0) < -50.0);
}

TEST_CASE ("AM with no pilot is mono, and noise alone is unlocked and silent")
{
    auto station = twoToneStation();
    station.right = station.left;
    station.pilotDepth = 0.0;
    auto iq = station.transmitIq();
    iq[1] = sumOf (iq[1], seededNoise (3 * radioSecond, 1, 0.001));
    const auto mono = render (iq, iqReceiver());
    CHECK (mono.radio.locked);
    CHECK (! mono.radio.pilot);
    CHECK (mono.output[0] == mono.output[1]);
    CHECK (stereoErrorDb (mono.output, station, 1.0) < -40.0);

    const auto noise = render ({ seededNoise (5 * radioSecond, 1), seededNoise (5 * radioSecond, 2) }, iqReceiver());
    CHECK (! noise.radio.locked);
    CHECK (peakOf (noise.output[0]) == 0.0);
}

TEST_CASE ("When a station goes off the air the receiver mutes, and finds the next one")
{
    auto station = twoToneStation (6);
    auto iq = station.transmitIq();
    station.frequencyHz = 90.0;
    station.level = 0.02;
    const auto next = station.transmitIq();
    for (int part = 0; part < 2; ++part)
    {
        std::fill (iq[part].begin() + radioSecond, iq[part].end(), 0.0f);
        std::copy (next[part].begin() + 3 * radioSecond, next[part].end(), iq[part].begin() + 3 * radioSecond);
        iq[part] = sumOf (iq[part], seededNoise (6 * radioSecond, part, 1e-5));
    }

    const auto heard = render (iq, iqReceiver()).output;
    CHECK (peakOf (std::span (heard[0]).subspan (radioSecond + radioSecond / 4, radioSecond)) == 0.0);
    CHECK (peakOf (heard[0]) <= 1.0);
    CHECK (stereoErrorDb (heard, station, 5.0) < -40.0);
}

TEST_CASE ("A receiver's DC spike is removed, wherever it lies in the channel")
{
    using Case = std::tuple<double, double, double, int>;
    const auto [tuneHz, offsetHz, spikeShare, seconds] =
        GENERATE (Case { 0.0, 37.0, 0.1, 3 }, Case { 0.0, -150.0, 0.3, 3 }, Case { 0.0, 3.0, 0.1, 6 },
                  Case { 0.0, -25.0, 0.1, 6 }, Case { 120.0, -30.0, 0.1, 3 }, Case { -9000.0, 0.0, 0.1, 3 },
                  Case { 4000.0, 20.0, 10.0, 4 });
    auto station = twoToneStation (seconds);
    station.frequencyHz = tuneHz + offsetHz;
    CAPTURE (station.frequencyHz);
    auto settings = iqReceiver();
    settings.tuneHz = tuneHz;

    const auto heard = render (withDcOffset (station.transmitIq(), spikeShare * station.level), settings);
    const auto isOnPilot = station.frequencyHz == -25.0;
    CHECK (stereoErrorDb (heard.output, station, seconds - 1.0) < (isOnPilot ? -42.0 : -50.0));
}

TEST_CASE ("A carrier or a note at the centre of a capture is not taken for a spike")
{
    auto station = twoToneStation (6);
    station.frequencyHz = GENERATE (0.0, 0.3, -1.0, 25.0, 700.0, -6.0);
    station.driftHzPerSecond = station.frequencyHz == -6.0 ? 2.0 : 0.0;
    CAPTURE (station.frequencyHz);
    auto settings = iqReceiver();
    settings.tuneHz = station.frequencyHz > 200.0 ? station.frequencyHz : 0.0;

    const auto heard = render (station.transmitIq(), settings).output;
    for (const auto fromSeconds : { 3.0, 4.0, 5.0 })
        CHECK (stereoErrorDb (heard, station, fromSeconds) < -60.0);
}

TEST_CASE ("At the very centre, stereo that is as shapeless as noise is known by its pilot")
{
    const Station station { tone (3 * radioSecond, 700.0, radioRateHz, 0.3),
                            tone (3 * radioSecond, 1100.0, radioRateHz, 0.3) };
    CHECK (stereoErrorDb (render (station.transmitIq(), iqReceiver()).output, station, 1.0) < -30.0);
}

TEST_CASE ("Noise and a DC spike alone do not lock")
{
    const auto noiseRms = GENERATE (1e-9, 1e-3, 0.03, 0.1);
    auto settings = iqReceiver();
    std::tie (settings.tuneHz, settings.bandwidthHz) =
        GENERATE (table<double, double> ({ { 0.0, 20000.0 }, { 90.0, 4000.0 } }));
    CAPTURE (noiseRms, settings.tuneHz);

    const Channels iq { seededNoise (4 * radioSecond, 1, noiseRms), seededNoise (4 * radioSecond, 2, noiseRms) };
    const auto heard = render (withDcOffset (iq, 0.1), settings);
    CHECK (! heard.radio.locked);
    CHECK (peakOf (heard.output[0]) == 0.0);
}

TEST_CASE ("A station at the centre that goes off the air does not leave the receiver locked to the spike")
{
    auto iq = twoToneStation().transmitIq();
    for (int part = 0; part < 2; ++part)
    {
        std::fill (iq[part].begin() + radioSecond, iq[part].end(), 0.0f);
        iq[part] = sumOf (iq[part], seededNoise (3 * radioSecond, part, 0.003));
    }
    const auto heard = render (withDcOffset (iq, 0.03), iqReceiver());
    CHECK (! heard.radio.locked);
    CHECK (peakOf (std::span (heard.output[0]).last (radioSecond)) == 0.0);
}

TEST_CASE ("A programme too loud for C-QUAM is turned down, and arrives undistorted")
{
    // The gains that bring the envelope to zero, the phase to its limit, and the difference to its own.
    using Case = std::tuple<double, double>;
    const auto example = GENERATE (Case { 1.0, 0.495 }, Case { 0.0, 0.81 }, Case { -1.0, 0.725 });
    const auto rightShare = std::get<0> (example), gain = std::get<1> (example);
    CAPTURE (rightShare);
    const auto programme = [&] (double level) -> Station
    {
        return { tone (3 * radioSecond, 200.0, radioRateHz, level),
                 tone (3 * radioSecond, 200.0, radioRateHz, level * rightShare) };
    };
    auto settings = iqReceiver();
    settings.mode = Mode::modulate;

    const auto sent = render ({ programme (1.0).left, programme (1.0).right }, settings);
    CHECK (sent.radio.limiterGain == Approx (gain).margin (0.01));
    CHECK (std::max (peakOf (sent.output[0]), peakOf (sent.output[1])) <= 1.0);

    const auto heard = render (sent.output, iqReceiver()).output;
    const auto settled = [] (const Signal& signal)
    { return std::span (signal).subspan (2 * radioSecond, radioSecond / 2); };
    CHECK (relativeErrorDb (settled (heard[0]), settled (programme (sent.radio.limiterGain).left)) < -45.0);
}

TEST_CASE ("Modulate sends the C-QUAM of the formulas, with 100% modulation at full scale")
{
    auto station = twoToneStation (1);
    station.frequencyHz = 5000.0;
    station.level = 0.5;
    auto settings = iqReceiver();
    settings.mode = Mode::modulate;
    settings.tuneHz = station.frequencyHz;

    const auto sent = render ({ station.left, station.right }, settings).output, expected = station.transmitIq();
    for (int part = 0; part < 2; ++part)
        CHECK (relativeErrorDb (inner (sent[part], 4000), inner (expected[part], 4000)) < -100.0);
}

TEST_CASE ("A station with NRSC-1's emphasis is heard flat, and modulate sends the same lift")
{
    const auto frequencyHz = GENERATE (100.0, 1000.0, 3000.0, 6000.0, 9500.0);
    CAPTURE (frequencyHz);
    const auto plain = tone (3 * radioSecond, frequencyHz, radioRateHz, 0.1);
    const Station station { emphasisedTone (3 * radioSecond, frequencyHz, 0.1), Signal (plain.size()) };
    const auto settled = [] (const Signal& signal)
    { return std::span (signal).subspan (2 * radioSecond, radioSecond / 2); };
    const auto levelDb = [&] (const Signal& signal, const Signal& reference)
    { return 20.0 * std::log10 (rmsOf (settled (signal)) / rmsOf (settled (reference))); };

    auto settings = iqReceiver();
    settings.bandwidthHz = 46000.0;
    settings.emphasis = Emphasis::nrsc;
    const auto heard = render (station.transmitIq(), settings).output;
    CHECK (levelDb (heard[0], plain) == Approx (0.0).margin (0.06));
    CHECK (levelDb (heard[1], plain) < -45.0);

    // A receiver of any kind finds L + R in the envelope.
    settings.mode = Mode::modulate;
    const auto sent = render ({ plain, station.right }, settings).output;
    Signal sum (plain.size());
    for (std::size_t n = 0; n < sum.size(); ++n)
        sum[n] = 2.0f * std::hypot (sent[0][n], sent[1][n]) - 1.0f;
    CHECK (levelDb (sum, station.left) == Approx (0.0).margin (0.06));
    CHECK (relativeErrorDb (settled (sum), settled (station.left)) < -20.0);

    settings.mode = Mode::demodulate;
    CHECK (relativeErrorDb (settled (render (sent, settings).output[0]), settled (plain)) < -45.0);
}

TEST_CASE ("Switching the emphasis keeps the lock, and does not click")
{
    const auto iq = twoToneStation().transmitIq();
    auto settings = iqReceiver();
    const auto plain = render (iq, settings).output[0];
    const auto toggle = [&] (Engine& engine, int position)
    {
        settings.emphasis = position / 5000 % 2 == 0 ? Emphasis::none : Emphasis::nrsc;
        engine.setSettings (settings);
    };
    const auto switched = render (iq, settings, { .beforeBlock = toggle }).output[0];
    CHECK (sharpestBend (inner (switched, radioSecond)) < 1.01 * sharpestBend (inner (plain, radioSecond)));
    CHECK (rmsOf (inner (switched, radioSecond)) / rmsOf (inner (plain, radioSecond)) == Approx (0.975).margin (0.01));
}
