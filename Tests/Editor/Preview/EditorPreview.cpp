#include "Editor/Rig.h"
#include "Engine/Render.h"
#include "Files/Audio/AudioReader.h"

#include <ctime>
#include <iomanip>
#include <iostream>
#include <thread>

namespace sincere::test
{
namespace
{
constexpr auto usage = "Usage: EditorPreview RECORDING SCENE OUT.png|cpu [WIDTH HEIGHT [SCALE]]\n"
                       "Writes a screenshot, or measures the editor's CPU time.\n"
                       "Scenes: default, filter, repair, reconstruct, modulate, demodulate, cquam";
constexpr double longestRecordingSeconds = 10.0, repeatSeconds = 2.6;

struct Scene
{
    Settings settings;
    Channels audio;
    double sampleRateHz = 0.0;
    bool showsLastRepair = false;
};

/// The recording and then its beginning again, as in a loop, so that the picture is not of its dying end.
Scene cleanScene (const std::filesystem::path& recording)
{
    AudioReader reader (recording);
    const auto& info = reader.info();
    const auto frames = static_cast<int> (std::min (info.seconds(), longestRecordingSeconds) * info.sampleRateHz);
    Scene scene { {}, Channels (info.channels, Signal (frames)), static_cast<double> (info.sampleRateHz) };
    reader.read (pointersInto (scene.audio).data(), frames);
    scene.audio.resize (2, Signal (scene.audio.front()));

    // Whole blocks, so that the last does not end in silence.
    const auto length =
        (frames + static_cast<int> (repeatSeconds * info.sampleRateHz)) / Rig::blockSamples * Rig::blockSamples;
    for (auto& channel : scene.audio)
        for (int index = 0; std::ssize (channel) < length; ++index)
            channel.push_back (channel.at (index));
    return scene;
}

void transform (Scene& scene, const Settings& settings)
{
    scene.audio = render (scene.audio, settings, { .sampleRateHz = scene.sampleRateHz }).output;
}

/// Hiss, hum, clipped peaks, a click every half second and two dropouts.
void damage (Scene& scene)
{
    const auto at = [&] (double seconds) { return static_cast<std::size_t> (seconds * scene.sampleRateHz); };
    const auto rail = static_cast<float> (0.55 * peakOf (scene.audio.front()));
    unsigned seed = 0;
    for (auto& channel : scene.audio)
    {
        channel = sumOf (channel, seededNoise (static_cast<int> (channel.size()), ++seed, 0.001));
        channel = sumOf (channel, tone (static_cast<int> (channel.size()), 50.0, scene.sampleRateHz, 0.003));
        for (auto index = at (0.3); index + at (0.8) < channel.size(); index += at (0.5))
            channel[index] += 0.5f * rail;
        for (auto& sample : channel)
            sample = std::clamp (sample, -rail, rail);
        for (const auto beforeEnd : { at (1.45), at (0.6) })
            std::fill_n (channel.data() + channel.size() - beforeEnd, at (0.012), 0.0f);
    }
}

Scene sceneNamed (const std::string& name, const std::filesystem::path& recording)
{
    auto scene = cleanScene (recording);
    auto& settings = scene.settings;
    if (name == "filter" || name == "repair")
    {
        damage (scene);
        settings = { .carrierHz = 4530.0,
                     .bandwidthHz = 8940.0,
                     .noise = NoiseSource::automatic,
                     .hum = Hum::automatic,
                     .repairClips = true,
                     .repairDropouts = true,
                     .repairClicks = true };
        scene.showsLastRepair = name == "repair";
    }
    else if (name == "reconstruct")
    {
        transform (scene, { .bandwidthHz = 7800.0 });
        settings = { .mode = Mode::reconstruct, .bandwidthHz = 8000.0, .keepPercent = 50.0 };
    }
    else if (name == "modulate" || name == "demodulate" || name == "cquam")
    {
        settings = { .mode = Mode::modulate, .carrierHz = 12000.0, .bandwidthHz = 16000.0 };
        if (name == "cquam")
            settings = {
                .mode = Mode::modulate, .bandwidthHz = 20000.0, .scheme = Scheme::cquam, .iq = true, .tuneHz = 5012.0
            };
        if (name != "modulate")
        {
            transform (scene, settings);
            settings.mode = Mode::demodulate;
            settings.tuneHz = std::min (settings.tuneHz, 5000.0);
        }
    }
    else if (name != "default")
    {
        throw std::invalid_argument (usage);
    }
    return scene;
}

void writeScreenshot (const Scene& scene, const juce::File& file, EditorSize size, float scale)
{
    Rig rig (scene.settings, scene.sampleRateHz);
    rig.editor->setSize (size.width, size.height);
    rig.play (scene.audio, false);
    if (scene.showsLastRepair)
        rig.click ("Previous repair");

    juce::MemoryOutputStream png;
    juce::PNGImageFormat().writeImageToStream (
        rig.editor->createComponentSnapshot (rig.editor->getLocalBounds(), true, scale), png);
    if (! file.replaceWithData (png.getData(), png.getDataSize()))
        throw std::runtime_error ("cannot write " + file.getFullPathName().toStdString());
}

/// Plays the scene in real time. Returns the whole process's CPU time, as a percentage of one core.
double percentOfCore (Rig& rig, const Scene& scene)
{
    using Seconds = std::chrono::duration<double>;
    const auto start = std::chrono::steady_clock::now();
    const auto cpuAtStart = std::clock();
    for (rig.position = 0; rig.position < std::ssize (scene.audio.front());)
    {
        for (int block = 0; block < 4; ++block)
            rig.playBlock (scene.audio);
        std::this_thread::sleep_until (start + Seconds (static_cast<double> (rig.position) / scene.sampleRateHz));
    }
    const auto cpuSeconds = static_cast<double> (std::clock() - cpuAtStart) / CLOCKS_PER_SEC;
    return 100.0 * cpuSeconds / Seconds (std::chrono::steady_clock::now() - start).count();
}

void printLoad (const Scene& scene, EditorSize size, float scale)
{
    // Only in an app does JUCE survive the errors that an X server with no window manager gives it.
    juce::JUCEApplicationBase::createInstance = []() -> juce::JUCEApplicationBase* { return nullptr; };

    Rig rig (scene.settings, scene.sampleRateHz);
    if (juce::Desktop::getInstance().isHeadless())
        throw std::runtime_error ("measuring the editor needs a display, such as xvfb-run gives");

    juce::Desktop::getInstance().setGlobalScaleFactor (scale);
    rig.editor->setSize (size.width, size.height);

    juce::Component hostWindow;
    hostWindow.setOpaque (true);
    hostWindow.setBounds (rig.editor->getLocalBounds());
    hostWindow.addAndMakeVisible (*rig.editor);
    hostWindow.addToDesktop (0);
    hostWindow.setVisible (true);

    std::thread audioThread (
        [&]
        {
            percentOfCore (rig, scene);
            const auto open = percentOfCore (rig, scene);
            juce::MessageManager::callAsync ([&] { hostWindow.setVisible (false); });
            const auto hidden = percentOfCore (rig, scene);
            juce::MessageManager::callAsync ([&] { rig.editor.reset(); });
            const auto without = percentOfCore (rig, scene);
            std::cout << std::fixed << std::setprecision (1)
                      << "Percent of one core. The audio and an empty window: " << without
                      << ". The editor adds, open: " << open - without << ", hidden: " << hidden - without << ".\n";
            juce::MessageManager::getInstance()->stopDispatchLoop();
        });
    juce::MessageManager::getInstance()->runDispatchLoop();
    audioThread.join();
}

void run (const std::vector<std::string>& words)
{
    if (words.size() != 3 && words.size() != 5 && words.size() != 6)
        throw std::invalid_argument (usage);

    const auto scene = sceneNamed (words[1], words[0]);
    const auto size = words.size() > 4 ? EditorSize { std::stoi (words[3]), std::stoi (words[4]) } : Editor::usualSize;
    const auto scale = words.size() > 5 ? std::stof (words[5]) : 1.0f;
    if (words[2] == "cpu")
        printLoad (scene, size, scale);
    else
        writeScreenshot (scene, juce::File::getCurrentWorkingDirectory().getChildFile (juce::String (words[2])), size,
                         scale);
}
} // namespace
} // namespace sincere::test

int main (int argc, char** argv)
{
    try
    {
        sincere::test::run ({ argv + 1, argv + argc });
        return 0;
    }
    catch (const std::exception& error)
    {
        std::cerr << error.what() << '\n';
        return 1;
    }
}
