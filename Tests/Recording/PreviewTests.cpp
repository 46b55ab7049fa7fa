#include "Bounce/Bounce.h"
#include "Files/TestFiles.h"
#include "Recording/Edits/RepairList.h"
#include "Recording/Preview/Preview.h"
#include "Recording/Waiting.h"

#include <bitset>

namespace sincere::test
{
namespace
{
constexpr int previewRateHz = 8000;

/// A long, slow file with clipped peaks here and there, which makes many pieces for little work.
struct PreviewFixture
{
    explicit PreviewFixture (int seconds) : all { 0, seconds * previewRateHz }
    {
        const auto frames = static_cast<int> (all.end);
        auto audio = sumOf (tone (frames, 211.0, previewRateHz, 0.2), seededNoise (frames, 1, 0.003));
        for (int start = 3 * previewRateHz; start + 400 < frames; start += 7 * previewRateHz)
            for (int n = 0; n < 400; ++n)
                audio[start + n] = std::clamp (audio[start + n] * (1.0f + 3.0f * std::sin (0.00785f * n)), -0.5f, 0.5f);
        writeSound (job.input, soundOf ({ audio }, SF_FORMAT_WAV | SF_FORMAT_FLOAT, previewRateHz));
        preview.emplace (job.input, AudioReader (job.input).info(), folder / "cache");
    }

    Signal previewed (Tap tap)
    {
        waitUntil ([this] { return preview->outdatedIn (all).empty() || ! preview->failure().empty(); });
        REQUIRE (preview->failure().empty());
        TapReader::Channels audio;
        preview->reader().read (tap, all, audio);
        return audio.front();
    }

    Signal bounced()
    {
        bounce (job);
        return readSound (job.output).narrow (0);
    }

    SampleRange all;
    ScratchFolder folder;
    BounceJob job { .input = folder / "in.wav", .output = folder / "out.wav", .replace = true };
    std::optional<Preview> preview;
};
} // namespace

TEST_CASE ("A range set agrees with a bit for each frame")
{
    constexpr int frames = 64;
    std::mt19937 random (1);
    RangeSet set;
    std::bitset<frames> bits;
    for (int step = 0; step < 2000; ++step)
    {
        const auto start = static_cast<int> (random() % frames);
        const SampleRange range { start, std::min (start + static_cast<int> (random() % 12), frames) };
        const auto adds = random() % 2 == 0;
        adds ? set.add (range) : set.remove (range);
        for (auto frame = range.start; frame < range.end; ++frame)
            bits[frame] = adds;

        std::vector<SampleRange> runs;
        for (int frame = 5; frame < frames - 5; ++frame)
            if (bits[frame] && ! runs.empty() && runs.back().end == frame)
                ++runs.back().end;
            else if (bits[frame])
                runs.push_back ({ frame, frame + 1 });
        REQUIRE (set.within ({ 5, frames - 5 }) == runs);
    }
}

TEST_CASE ("The preview equals the bounce, wherever it starts and after each edit, which outdates only its own part")
{
    PreviewFixture fixture (150);
    auto& preview = *fixture.preview;
    auto& job = fixture.job;
    job.settings.repairClips = true;
    job.settings.noise = NoiseSource::level;
    job.settings.gainDb = -3.0;
    REQUIRE (Pieces (BouncePlan (job, preview.info())).pieceFrames < fixture.all.end / 6);

    preview.setPlayhead (GENERATE (0, 70 * previewRateHz));
    preview.setJob (job);
    const auto first = fixture.previewed (Tap::result);
    CHECK ((first == fixture.bounced()));

    const auto rows = listRepairs (preview.repairs(), {}, previewRateHz);
    REQUIRE (rows.size() == 21);
    Edits edits;
    toggleRefusal (edits, rows[10], previewRateHz);
    edits.mark ({ 61.0, 61.2, FrequencyBand { 100.0, 400.0 } });
    edits.mark ({ 65.0, 65.01 });
    job.marked = edits.marked;
    job.protectedRanges = { edits.refusals.front().where };
    preview.setJob (job);
    CHECK (preview.outdatedIn ({ 0, 50 * previewRateHz }).empty());
    CHECK (preview.outdatedIn ({ 100 * previewRateHz, fixture.all.end }).empty());

    const auto second = fixture.previewed (Tap::result);
    CHECK ((second == fixture.bounced()));
    CHECK ((second != first));
    CHECK (listRepairs (preview.repairs(), {}, previewRateHz).size() == 21 - 1 + 2);
#ifdef _WIN32 // There the cache keeps its name while it is open.
    fixture.preview.reset();
#endif
    CHECK (fixture.folder.names() == Names { "in.wav", "out.wav" });
}

TEST_CASE ("What the preview has removed is what a bounce would write for that, and its band is the bounce's")
{
    PreviewFixture fixture (12);
    auto& job = fixture.job;
    job.settings.repairClips = true;
    job.settings.noise = NoiseSource::level;
    job.settings.gainDb = -6.0;
    job.settings.mixPercent = 80.0;
    job.ranges = { { 2.0, 9.0 } };
    job.deviationFile = fixture.folder / "std.wav";
    fixture.preview->setJob (job);
    const auto removed = fixture.previewed (Tap::removed);

    fixture.bounced();
    Signal deviation (fixture.all.end);
    fixture.preview->cache().readDeviation (0, fixture.all, deviation.data());
    CHECK (relativeErrorDb (deviation, readSound (job.deviationFile).narrow (0)) < -44.0);

    job.settings.listen = Listen::removed;
    const auto expected = fixture.bounced();
    const auto inside = [] (const Signal& audio) { return std::span (audio).subspan (17000, 54000); };
    CHECK (relativeErrorDb (inside (removed), inside (expected)) < -100.0);
    CHECK (peakOf (std::span (removed).first (16000)) == 0.0);
}

TEST_CASE ("With the defaults again the preview is the input, but for samples that are not numbers")
{
    const auto hasNaN = GENERATE (false, true);
    PreviewFixture fixture (5);
    auto& job = fixture.job;
    auto sound = readSound (job.input);
    sound.format = SF_FORMAT_WAV | (hasNaN ? SF_FORMAT_FLOAT : SF_FORMAT_PCM_16);
    sound.channels[0][1000] = hasNaN ? std::nan ("") : 0.0;
    writeSound (job.input, sound);
    auto& preview = fixture.preview.emplace (job.input, AudioReader (job.input).info(), fixture.folder / "cache");

    job.settings.repairClips = true;
    preview.setJob (job);
    CHECK ((fixture.previewed (Tap::result) != fixture.previewed (Tap::input)));
    preview.takeChanges();

    job.settings.repairClips = false;
    preview.setJob (job);
    CHECK ((fixture.previewed (Tap::result) == fixture.bounced()));
    CHECK (preview.repairs().size() == (hasNaN ? 1 : 0));
    CHECK_FALSE (preview.takeChanges().empty());
}

TEST_CASE ("A preview that cannot be made says why, and recovers with the next job")
{
    PreviewFixture fixture (2);
    auto& preview = *fixture.preview;
    auto job = fixture.job;
    job.settings.noise = NoiseSource::learnt;
    preview.setJob (job);
    CHECK (holds (preview.failure(), "no noise has been learnt"));

    writeBytes (fixture.folder / "cache", "a file where the folder should be");
    job.settings.noise = NoiseSource::level;
    preview.setJob (job);
    waitUntil ([&] { return ! preview.failure().empty(); });
    CHECK (holds (preview.failure(), "cannot hold the preview"));

    preview.setJob (fixture.job);
    CHECK ((fixture.previewed (Tap::result) == fixture.previewed (Tap::input)));
}

TEST_CASE ("A recording that is saved over with more channels stops the preview")
{
    PreviewFixture fixture (2);
    writeSound (fixture.job.input, soundOf (Channels (6, seededNoise (2 * previewRateHz))));
    fixture.job.settings.gainDb = -3.0;
    fixture.preview->setJob (fixture.job);
    waitUntil ([&] { return ! fixture.preview->failure().empty(); });
    CHECK (holds (fixture.preview->failure(), "has changed"));
}
} // namespace sincere::test
