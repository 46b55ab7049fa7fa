#include "Files/TestFiles.h"
#include "Recording/Edits/EditStore.h"
#include "Recording/Edits/RepairList.h"
#include "State/StateFormat.h"

namespace sincere::test
{
namespace
{
RecordingState fixtureState()
{
    return { { { .settings = { .hum = Hum::automatic, .repairClips = true } } },
             { .marked = { { 1.5, 1.75, FrequencyBand { 40.0, 900.0 } }, { 3.0, 3.01 } },
               .protectedRanges = { { 4.0, 5.0 } },
               .processed = { { 1.0, 9.0 } },
               .refusals = { { { { 6.0, 6.125 }, 1 }, "clip", 0.25f } } } };
}

EditStore storeFor (const ScratchFolder& scratch, const Path& name)
{
    AudioReader reader (scratch / name);
    return { scratch / "store", scratch / name, reader };
}
} // namespace

TEST_CASE ("A recording's edits of version 1 open whole, and come back exactly")
{
    const auto text = contentsOf (Path (SINCERE_FIXTURES) / "version-1.json");
    CHECK (recordingStateFromJson (text) == fixtureState());

    auto state = fixtureState();
    state.edits.mark ({ 1.0 / 3.0, 0.7, FrequencyBand { 0.0, 1000.0 / 7.0 } });
    state.session.sound.noiseProfile.emplace_back().powerPerHz.fill (1.234e-9f);
    CHECK (recordingStateFromJson (toJson (state, "a \"quoted\" name.wav")) == state);

    for (std::size_t length = 0; length < text.size() - 1; length += 7)
        CHECK_THROWS_AS (recordingStateFromJson (text.substr (0, length)), StateError);
}

TEST_CASE ("Edits follow a recording that is moved, and reach neither a copy nor another take of the same name")
{
    const ScratchFolder scratch;
    writeSound (scratch / "take.wav", soundOf ({ seededNoise (5000, 1) }));
    CHECK_FALSE (storeFor (scratch, "take.wav").load());
    storeFor (scratch, "take.wav").save (fixtureState());

    std::filesystem::copy_file (scratch / "take.wav", scratch / "copy.wav");
    CHECK_FALSE (storeFor (scratch, "copy.wav").load());

    std::filesystem::rename (scratch / "take.wav", scratch / "moved.wav");
    CHECK (storeFor (scratch, "moved.wav").load() == fixtureState());

    writeSound (scratch / "take.wav", soundOf ({ seededNoise (5000, 2) }));
    CHECK_FALSE (storeFor (scratch, "take.wav").load());
    CHECK (storeFor (scratch, "take.wav").knowsOtherTake());
    CHECK_FALSE (storeFor (scratch, "moved.wav").knowsOtherTake());

    writeSound (scratch / "moved.wav", soundOf ({ seededNoise (5000, 1) }), "A new title");
    CHECK (storeFor (scratch, "moved.wav").load() == fixtureState());
}

TEST_CASE ("Edits that cannot be read are set aside, never overwritten")
{
    const ScratchFolder scratch;
    writeSound (scratch / "take.wav", soundOf ({ seededNoise (5000) }));
    auto store = storeFor (scratch, "take.wav");
    store.save ({});
    const std::string unreadable = GENERATE (R"({"format":"sincere-recording","version":2})", "{ damaged");
    writeBytes (store.file(), unreadable);

    CHECK_THROWS_WITH (store.load(), unreadable.size() > 10 ? NewerStateError().what() : "it is damaged");
    store.save (fixtureState());
    CHECK (store.load() == fixtureState());

    writeBytes (store.file(), "damaged again");
    CHECK (contentsOf (store.save ({}).value()) == "damaged again");
    CHECK (contentsOf (Path (store.file()).replace_extension ("1.unread")) == unreadable);
    CHECK_FALSE (store.save (fixtureState()));
}

TEST_CASE ("Edits follow a recording back to where it was, and a deleted copy's never replace the original's")
{
    const ScratchFolder scratch;
    writeSound (scratch / "a.wav", soundOf ({ seededNoise (5000) }));
    auto state = fixtureState();
    auto written = std::filesystem::file_time_type::clock::now() - std::chrono::hours (1);
    const auto editAt = [&] (const Path& name, const std::optional<RecordingState>& expected)
    {
        auto store = storeFor (scratch, name);
        CHECK (store.load() == expected);
        state.session.sound.settings.gainDb -= 1.0;
        store.save (state);
        std::filesystem::last_write_time (store.file(), written += std::chrono::minutes (1));
    };

    editAt ("a.wav", std::nullopt);
    for (const auto& [from, to] : { std::pair { "a.wav", "b.wav" }, { "b.wav", "c.wav" }, { "c.wav", "a.wav" } })
    {
        std::filesystem::rename (scratch / from, scratch / to);
        editAt (to, state);
    }

    const auto original = state;
    std::filesystem::copy_file (scratch / "a.wav", scratch / "copy.wav");
    storeFor (scratch, "copy.wav").save ({});
    std::filesystem::remove (scratch / "copy.wav");
    CHECK (storeFor (scratch, "a.wav").load() == original);
}

TEST_CASE ("Clearing a box leaves the marks above and below it")
{
    const TimeRange low { 1.0, 1.2, FrequencyBand { 50.0, 200.0 } }, high { 1.1, 1.3, FrequencyBand { 900.0, 2000.0 } };
    Edits edits { .marked = { low, high } };
    edits.clear (high);
    CHECK (edits.marked == std::vector { low });
}

TEST_CASE ("Of a mark and a protection in one place, the later wins")
{
    auto edits = fixtureState().edits;
    edits.mark ({ 4.5, 6.1 });
    CHECK (edits.protectedRanges == std::vector<TimeRange> { { 4.0, 4.5 } });
    CHECK (edits.refusals.empty());

    edits.protect ({ 1.0, 3.5, FrequencyBand { 10.0, 20.0 } });
    CHECK (edits.marked == std::vector<TimeRange> { { 4.5, 6.1 } });
    CHECK (edits.protectedRanges == std::vector<TimeRange> { { 1.0, 3.5 }, { 4.0, 4.5 } });

    edits.clear ({ 0.0, 100.0 });
    CHECK (edits == Edits());
}

TEST_CASE ("The list has one row for each fault that is heard, and a refusal keeps its row")
{
    using Kind = RepairEvent::Kind;
    constexpr double rateHz = 1000.0;
    const std::vector<RepairEvent> events {
        { 0, Kind::clip, { 100, 102 }, 0.01f },    { 0, Kind::clip, { 110, 112 }, 0.03f },
        { 0, Kind::click, { 111, 113 }, 0.02f },   { 1, Kind::click, { 112, 114 }, 0.01f },
        { 0, Kind::clip, { 120, 122 }, 0.02f },    { 1, Kind::dropout, { 300, 600 }, 0.001f, true },
        { 0, Kind::missing, { 700, 710 }, 0.005f }
    };
    Edits edits { .marked = { { 0.7, 0.71 } } };
    auto rows = listRepairs (events, edits, rateHz);
    REQUIRE (rows.size() == 4);
    CHECK (rows[0] == ListedRepair { { 100, 122 }, 0, "clip", ListedRepair::State::made, 0.03f, { 110, 112 }, 0 });
    CHECK (rows[1].range == SampleRange { 111, 114 });
    CHECK_FALSE (rows[1].channel);
    CHECK (rows[2].isLessSureThan (rows[0]));
    CHECK (rows[0].isLessSureThan (rows[1]));
    CHECK (rows[3].kind == "marked");
    CHECK (rows[3].standardDeviation == 0.005f);

    toggleRefusal (edits, rows[0], rateHz);
    CHECK (jobFor ({}, {}, edits).protectedRanges == std::vector<ProtectedRange> { { { 0.1, 0.122 }, 0 } });
    rows = listRepairs ({}, edits, rateHz);
    REQUIRE (rows.size() == 2);
    CHECK (rows[0].state == ListedRepair::State::refused);
    CHECK (rows[0].standardDeviation == 0.03f);

    for (const auto& row : rows)
        toggleRefusal (edits, row, rateHz);
    CHECK (edits == Edits());
}
} // namespace sincere::test
