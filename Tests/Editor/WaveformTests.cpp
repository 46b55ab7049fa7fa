#include "Editor/Rig.h"
#include "Editor/Views/WaveformView.h"
#include "Support/Catch.h"

namespace sincere::test
{
namespace
{
Signal music()
{
    return sumOf (tone (48000, 440.0, 48000.0, 0.3), seededNoise (48000, 1, 0.001));
}

juce::Point<float> pointAtSeconds (const WaveformView& view, double seconds)
{
    const auto& frame = view.lanes().front().frame;
    return { frame.xOf (seconds), frame.area.getCentreY() };
}

std::vector<plot::Span> spansNamed (const WaveformView& view, const std::string& name)
{
    auto spans = view.lanes().front().panel.spans;
    std::erase_if (spans, [&] (const plot::Span& span) { return span.name != name; });
    return spans;
}
} // namespace

TEST_CASE ("A range selected in the waveform is repaired on the next pass, until it is unmarked")
{
    Rig rig;
    auto& view = rig.find<WaveformView> ("waveform");
    const auto clean = music();
    auto damaged = clean;
    std::fill_n (damaged.begin() + 24000, 48, 0.9f);

    // Twice, so that the history's positions are no longer the timeline's.
    rig.play ({ damaged });
    CHECK (rig.play ({ damaged })[24020] == 0.9f);
    for (int step = 0; step < 2; ++step)
        rig.click ("Zoom in");
    rig.click ("Freeze");
    rig.turnWheel (view, pointAtSeconds (view, 0.5), 8.0f);
    rig.drag (view, pointAtSeconds (view, 0.499), pointAtSeconds (view, 0.502));
    rig.click ("Mark");

    const auto marked = rig.processor.document().markedRanges();
    REQUIRE (marked.size() == 1);
    CHECK (marked[0].startSeconds == Approx (0.499).margin (5e-5));
    CHECK (marked[0].endSeconds == Approx (0.502).margin (5e-5));
    CHECK (rig.play ({ damaged })[24020] == Approx (clean[24020]).margin (0.02));

    rig.press (view, juce::KeyPress (juce::KeyPress::escapeKey));
    rig.drag (view, pointAtSeconds (view, 0.5), pointAtSeconds (view, 0.5));
    rig.press (view, juce::KeyPress (juce::KeyPress::deleteKey));
    CHECK (rig.processor.document().markedRanges().empty());
    CHECK (rig.play ({ damaged })[24020] == 0.9f);
}

TEST_CASE ("A range that is too long, or came from no timeline, is not marked, and the user is told")
{
    Rig rig;
    rig.hasTimeline = GENERATE (true, false);
    rig.play ({ music() });
    auto& view = rig.find<WaveformView> ("waveform");
    rig.drag (view, pointAtSeconds (view, -0.6), pointAtSeconds (view, rig.hasTimeline ? -0.3 : -0.55));
    rig.click ("Mark");
    CHECK (rig.processor.document().markedRanges().empty());
    CHECK (rig.find<juce::Label> ("Message").getText().contains (rig.hasTimeline ? "Too long" : "timeline"));
}

TEST_CASE ("A range that would make a mark too long by joining it is refused")
{
    Rig rig;
    const std::vector<TimeRange> marks { { 0.4, 0.49 } };
    rig.processor.document().mark (marks.front());
    rig.play ({ music() });
    rig.click ("Freeze");
    auto& view = rig.find<WaveformView> ("waveform");
    rig.drag (view, pointAtSeconds (view, 0.47), pointAtSeconds (view, 0.55));
    rig.click ("Mark");
    CHECK (rig.processor.document().markedRanges() == marks);
    CHECK (rig.find<juce::Label> ("Message").getText().contains ("Too long"));
}

TEST_CASE ("A repair is counted, flagged where it happened, and shown close up with its band")
{
    Rig rig ({ .window = GENERATE (Window::live, Window::mix, Window::master), .repairDropouts = true });
    CAPTURE (rig.settings().window);
    auto damaged = music();
    std::fill_n (damaged.begin() + 30005, 96, 0.0f);
    rig.play ({ music(), damaged });
    CHECK (rig.find ("Repairs").getDescription() == "0 clips, 1 dropouts, 0 clicks");

    rig.click ("Previous repair");
    const auto& view = rig.find<WaveformView> ("waveform");
    const auto flags = spansNamed (view, "Repair");
    REQUIRE (flags.size() == 1);
    CHECK (flags[0].start == Approx (0.625).margin (2e-4));
    CHECK (rig.find<juce::Button> ("Channel").getButtonText() == "Right");

    const auto& band = view.lanes().front().panel.ribbons.at (0);
    const auto middle = band.x.size() / 2;
    CHECK (band.x[middle] == Approx (0.626).margin (2e-4));
    CHECK (band.high[middle] - band.low[middle] > 1e-3);
    CHECK (band.high.front() - band.low.front() < 1e-4);

    rig.click ("Repairs");
    CHECK (rig.find ("Repairs").getDescription() == "0 clips, 0 dropouts, 0 clicks");
}

TEST_CASE ("Frozen, the waveform holds still and zooms down to the samples that came in")
{
    Rig rig;
    auto& view = rig.find<WaveformView> ("waveform");
    const auto audio = music();
    rig.play ({ audio });
    rig.press (view, { 'f', 0, 'f' });
    rig.play ({ Signal (600000) });
    rig.turnWheel (view, pointAtSeconds (view, 0.25), 40.0f);

    const auto& points = view.lanes().front().panel.curves.back();
    REQUIRE (points.style == plot::Curve::Style::points);
    REQUIRE (points.x.size() == 25);
    for (std::size_t index = 0; index < points.x.size(); ++index)
        CHECK (points.y[index] == audio.at (std::lround (points.x[index] * 48000.0)));
}

TEST_CASE ("The meters hold an over until they are clicked")
{
    Rig rig ({ .gainDb = 6.0 });
    Signal audio (96000);
    audio[1000] = 0.75f;
    rig.play ({ audio });
    CHECK (rig.find ("Meters").getDescription() == "Highest peak in -2.5 dB, out +3.5 dB");
    rig.click ("Meters");
    CHECK_FALSE (rig.find ("Meters").getDescription().contains ("3.5"));
}
} // namespace sincere::test
