#include "Material.h"

#include <numeric>

using namespace sincere;
using namespace sincere::test;

namespace
{
constexpr int linkRate = 16000, linkLength = 3 * linkRate;
constexpr double linkNoiseRms = 0.003;

Signal withHiss (const Signal& clean, unsigned seed, double rms = linkNoiseRms)
{
    return sumOf (clean, seededNoise (int (clean.size()), seed, rms));
}

Signal delayedBy (Signal samples, int delay)
{
    std::rotate (samples.begin(), samples.end() - delay, samples.end());
    return samples;
}

/// Biphase marks at 2000 bits a second.
Signal timecode()
{
    const auto bits = seededNoise (linkLength, 9);
    Signal code (linkLength);
    auto level = 0.25f;
    for (int n = 0; n < linkLength; ++n)
        code[n] = level = n % 8 == 0 || (n % 8 == 4 && bits[n] > 0.0f) ? -level : level;
    return code;
}

/// A profile that states each channel's hiss.
RenderOptions withHissOf (double leftRms, double rightRms)
{
    const auto spectrumOf = [] (double rms) { return profileOf (seededNoise (linkRate, 7, rms), linkRate).front(); };
    return withProfile ({ spectrumOf (leftRms), spectrumOf (rightRms) }, linkRate);
}
} // namespace

TEST_CASE ("Linked channels keep a source's place in the stereo image, and unlinked ones ignore each other")
{
    const auto window = GENERATE (from_range (everyWindow));
    const auto left = sumOf (melody (1.0, 48000.0), seededNoise (48000, 5, 0.05)), right = scaled (left, 0.25);
    auto settings = atNoiseLevel (0.03, window);

    settings.link = Link::on;
    const auto linked = render ({ left, right }, settings).output;
    CHECK (relativeErrorDb (linked[1], scaled (linked[0], 0.25)) < -100.0);

    settings.link = Link::off;
    const auto apart = render ({ left, right }, settings).output;
    CHECK (relativeErrorDb (apart[1], scaled (apart[0], 0.25)) > -30.0);
    CHECK ((apart[1] == render ({ right }, settings).output[0]));
}

TEST_CASE ("Link auto leaves a channel exactly as it would be alone, beside anything that is not its image")
{
    const auto tune = melody (3.0, linkRate), otherTune = delayedBy (melody (3.0 / 1.03, 1.03 * linkRate), 9000);
    const auto [name, clean, right, rightRms] = GENERATE_COPY (table<std::string, Signal, Signal, double> (
        { { "the same sound on a hissy microphone", tune, tune, 10.0 * linkNoiseRms },
          { "another programme", tune, otherTune, linkNoiseRms },
          { "timecode", tune, timecode(), linkNoiseRms },
          { "timecode that leaks across", sumOf (tune, scaled (timecode(), 0.03)), timecode(), linkNoiseRms },
          { "nothing", tune, Signal (linkLength), linkNoiseRms } }));
    const Settings settings { .noise = NoiseSource::learnt, .window = GENERATE (from_range (everyWindow)) };
    CAPTURE (name, settings.window);

    auto apart = settings;
    apart.link = Link::off;
    Channels input { withHiss (clean, 1), withHiss (right, 2, rightRms) };
    input[1].resize (linkLength);
    const auto options = withHissOf (linkNoiseRms, rightRms);
    CHECK ((render (input, settings, options).output == render (input, apart, options).output));
}

TEST_CASE ("Link auto gives real stereo the gains of link on")
{
    const auto tune = melody (3.0, linkRate), late = delayedBy (tune, 9000);
    const auto [name, left, right] = GENERATE_COPY (table<std::string, Signal, Signal> (
        { { "near-mono", tune, scaled (tune, 0.95) },
          { "panned", tune, scaled (tune, 0.15) },
          { "out of phase", tune, scaled (tune, -1.0) },
          { "spaced by 3 m", tune, delayedBy (tune, 140) },
          { "two sources", sumOf (tune, scaled (late, 0.3)), sumOf (late, scaled (tune, 0.3)) } }));
    auto settings = atNoiseLevel (linkNoiseRms, GENERATE (from_range (everyWindow)));
    CAPTURE (name, settings.window);

    const auto rightUnder = [&, input = Channels { withHiss (left, 1), withHiss (right, 2) }] (Link link)
    {
        settings.link = link;
        const auto output = render (input, settings, { .sampleRateHz = linkRate }).output[1];
        return Signal (output.begin() + linkRate, output.end());
    };
    const auto linked = rightUnder (Link::on);
    CHECK (relativeErrorDb (rightUnder (Link::automatic), linked)
           < relativeErrorDb (rightUnder (Link::off), linked) - 12.0);
}

TEST_CASE ("Link auto keeps equal channels equal")
{
    const auto both = withHiss (melody (2.0, linkRate), 1);
    const Settings settings { .noise = NoiseSource::automatic, .window = GENERATE (from_range (everyWindow)) };
    const auto output = render ({ both, both }, settings, { .sampleRateHz = linkRate }).output;
    CHECK ((output[0] == output[1]));
}

TEST_CASE ("Link auto parts and joins without a click, whatever the block size")
{
    // The stated noise buries the faint tone, so it is heard only while it has the gains of the loud one beside it.
    const auto length = 3 * linkLength;
    const auto faint = tone (length, 4100.0, linkRate, 0.0007);
    const auto tune = scaled (melody (9.0, linkRate), 0.2), code = timecode();
    auto right = sumOf (tune, tone (length, 4100.0, linkRate, 0.02));
    std::copy (code.begin(), code.end(), right.begin() + linkLength);

    const auto settings = atNoiseLevel (0.004, GENERATE (from_range (everyWindow)));
    CAPTURE (settings.window);
    const auto leftWith = [&] (const Signal& left, const std::vector<int>& blockSizes) {
        return render ({ left, right }, settings, { .sampleRateHz = linkRate, .blockSizes = blockSizes }).output[0];
    };
    const auto left = sumOf (tune, faint), output = leftWith (left, { 512 });
    CHECK ((output == leftWith (left, { 1, 37, 4000 })));
    const auto splatter = render ({ output }, bandSettings (6000.0, 7500.0, Window::mix), { .sampleRateHz = linkRate });
    CHECK (peakOf (inner (splatter.output[0], 3000)) < 0.01 * peakOf (faint));

    const auto faintGainIn = [&] (int second)
    {
        const auto sent = std::span (faint).subspan (second * linkRate, linkRate);
        return std::inner_product (sent.begin(), sent.end(), &output[second * linkRate], 0.0)
               / std::inner_product (sent.begin(), sent.end(), sent.begin(), 0.0);
    };
    CHECK (faintGainIn (1) > 0.9);
    CHECK (faintGainIn (4) < 0.75);
    CHECK (faintGainIn (8) > 0.9);
}
