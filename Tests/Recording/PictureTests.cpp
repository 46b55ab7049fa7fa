#include "Files/TestFiles.h"
#include "Recording/Picture/FrequencyAxis.h"
#include "Recording/Picture/TileCache.h"
#include "Recording/Waiting.h"

#include <numeric>

namespace sincere::test
{
namespace
{
struct PictureFixture
{
    explicit PictureFixture (const Channels& audio)
    {
        writeSound (folder / "in.wav", soundOf (audio));
        const auto info = AudioReader (folder / "in.wav").info();
        renders.emplace (folder.path(), info);
        tiles.emplace (folder / "in.wav", info, *renders);
    }

    Strip settled (const StripView& view)
    {
        tiles->show ({ &view, 1 });
        waitUntil ([this] { return tiles->isSettled(); });
        REQUIRE (tiles->takeFailure().empty());
        return tiles->strip (view);
    }

    ScratchFolder folder;
    std::optional<RenderCache> renders;
    std::optional<TileCache> tiles;
};

/// The mean power across the strip.
double levelDbAt (const Strip& strip, double hz)
{
    Strip::Colours levels;
    std::iota (levels.begin(), levels.end(), 0);
    std::vector<std::uint32_t> row (strip.envelopes().size());
    strip.paintRow (FrequencyAxis().proportionOf (hz), levels, row.data());
    auto power = 0.0;
    for (const auto level : row)
        power += std::pow (10.0, (Tile::lowestDb + Tile::stepDb * static_cast<double> (level)) / 10.0);
    return 10.0 * std::log10 (power / static_cast<double> (row.size()));
}
} // namespace

TEST_CASE ("At every zoom the spectrogram shows white noise at its level, and a tone at its frequency and channel")
{
    constexpr int frames = 1 << 20;
    PictureFixture fixture (
        { seededNoise (frames, 1, 0.01), sumOf (seededNoise (frames, 2, 0.01), tone (frames, 3000.0, 48000.0)) });
    for (const auto framesPerPixel : { 24.0, 300.0, 20000.0 })
    {
        StripView view { Tap::input, 0, 5000.0, framesPerPixel, framesPerPixel < 1000.0 ? 3000 : 50 };
        const auto left = fixture.settled (view);
        for (const auto hz : { 200.0, 3000.0, 20000.0 })
            CHECK (levelDbAt (left, hz) == Approx (-40.0).margin (1.0));

        view.channel = 1;
        const auto right = fixture.settled (view);
        CHECK (levelDbAt (right, 3000.0) > 10.0);
        CHECK (levelDbAt (right, 2400.0) < -30.0);
        CHECK (levelDbAt (right, 3600.0) < -30.0);
    }
}

TEST_CASE ("The waveform misses no peak, however far out it is zoomed, and shows it in its own pixel or the next")
{
    constexpr int frames = 1 << 21, spike = 1234567;
    Signal audio (frames);
    audio[spike] = -0.75f;
    audio[spike + 1] = std::numeric_limits<float>::quiet_NaN();
    PictureFixture fixture ({ audio });
    for (const auto framesPerPixel : { 1.0, 3.7, 900.0, 70000.0 })
    {
        const auto strip = fixture.settled ({ Tap::input, 0, spike - 10.5 * framesPerPixel, framesPerPixel, 20 });
        for (int pixel = 0; pixel < 20; ++pixel)
            if (std::abs (pixel - 10) != 1)
                CHECK (strip.envelopes()[pixel].low == (pixel == 10 ? -0.75f : 0.0f));
    }
}

TEST_CASE ("The picture of the result follows the render, and old tiles make way for new")
{
    constexpr int frames = 80000;
    const auto input = seededNoise (frames, 1, 0.1), quiet = seededNoise (frames, 1, 0.01);
    PictureFixture fixture ({ input });
    const StripView view { Tap::result, TileKey::allChannels, 0.0, 256.0, 300 };
    CHECK (levelDbAt (fixture.settled (view), 15000.0) == Approx (-20.0).margin (1.0));

    fixture.renders->write ({ 0, frames }, std::array { quiet.data(), quiet.data(), input.data() }.data());
    fixture.tiles->outdate ({ 0, frames });
    CHECK (levelDbAt (fixture.settled (view), 15000.0) == Approx (-40.0).margin (1.0));

    fixture.settled ({ Tap::input, 0, 0.0, 1.0, frames });
    CHECK (levelDbAt (fixture.tiles->strip (view), 15000.0) == Approx (Tile::lowestDb));
}
} // namespace sincere::test
