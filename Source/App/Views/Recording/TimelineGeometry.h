#pragma once

#include "Recording/Picture/FrequencyAxis.h"
#include "State/Session.h"

#include <juce_graphics/juce_graphics.h>

namespace sincere
{
/// Where the timeline's lanes lie, and which times and frequencies they show.
struct TimelineGeometry
{
    /// For the labels on the left, and for the key to the colours on the right.
    static constexpr int gutterWidth = 34, keyWidth = 42;

    juce::Rectangle<int> overview, ruler, flags, waveform, spectrogram, key;
    juce::Range<double> visibleSeconds;
    double totalSeconds = 0.0;
    FrequencyAxis axis;

    /// The part of that axis which is on show, within 0 to 1.
    juce::Range<double> visibleHeights { 0.0, 1.0 };

    void layOut (juce::Rectangle<int> bounds)
    {
        const auto keyColumn = bounds.removeFromRight (keyWidth);
        bounds.removeFromLeft (gutterWidth);
        overview = bounds.removeFromTop (26);
        ruler = bounds.removeFromTop (26).withTrimmedTop (4);
        flags = bounds.removeFromTop (14);

        // Across a few milliseconds a spectrogram says little, so the waveform takes its room.
        constexpr double farSeconds = 0.3, nearSeconds = 0.02, farShare = 0.22, nearShare = 0.7;
        const auto nearness = std::log (farSeconds / visibleSeconds.getLength()) / std::log (farSeconds / nearSeconds);
        waveform = bounds.removeFromTop (
            bounds.proportionOfHeight (std::lerp (farShare, nearShare, std::clamp (nearness, 0.0, 1.0))));
        spectrogram = bounds.withTrimmedTop (2);
        key = keyColumn.withTop (spectrogram.getY());
    }

    /// All that lies under the ruler.
    juce::Rectangle<int> lanes() const noexcept { return flags.getUnion (spectrogram); }

    /// Times far outside are brought nearer, to where a rasteriser's integers can hold them.
    float xOf (double seconds) const noexcept
    {
        const auto share = (seconds - visibleSeconds.getStart()) / visibleSeconds.getLength();
        return static_cast<float> (ruler.getX() + ruler.getWidth() * std::clamp (share, -1.0, 2.0));
    }

    double secondsAt (float x) const noexcept
    {
        return visibleSeconds.getStart()
               + visibleSeconds.getLength() * (double { x } - ruler.getX()) / ruler.getWidth();
    }

    float overviewXOf (double seconds) const noexcept
    {
        return static_cast<float> (overview.getX() + overview.getWidth() * seconds / totalSeconds);
    }

    /// Frequencies out of view lie on the nearer edge.
    float yOf (double hz) const noexcept
    {
        const auto share = (axis.proportionOf (hz) - visibleHeights.getStart()) / visibleHeights.getLength();
        return static_cast<float> (spectrogram.getBottom() - spectrogram.getHeight() * std::clamp (share, 0.0, 1.0));
    }

    double heightAt (float y) const noexcept
    {
        const auto share = std::clamp ((spectrogram.getBottom() - double { y }) / spectrogram.getHeight(), 0.0, 1.0);
        return visibleHeights.getStart() + share * visibleHeights.getLength();
    }

    double hzAt (float y) const noexcept { return axis.hzAt (heightAt (y)); }

    /// Where the frequencies are labelled.
    juce::Rectangle<int> frequencyScale() const noexcept
    {
        return spectrogram.withX (spectrogram.getX() - gutterWidth).withWidth (gutterWidth);
    }

    /// In the spectrogram if it has a band, and otherwise across the lanes. It is at least a pixel wide.
    juce::Rectangle<float> boxOf (const TimeRange& range) const noexcept
    {
        const auto left = xOf (range.startSeconds), right = std::max (xOf (range.endSeconds), left + 1.0f);
        const auto all = lanes().toFloat();
        return juce::Rectangle<float>::leftTopRightBottom (left, range.band ? yOf (range.band->highHz) : all.getY(),
                                                           right,
                                                           range.band ? yOf (range.band->lowHz) : all.getBottom());
    }
};
} // namespace sincere
