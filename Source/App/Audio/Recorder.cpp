#include "App/Audio/Recorder.h"

#include "Files/FileError.h"
#include "Files/Text.h"

namespace sincere
{
namespace
{
/// A take cannot be made again, so it gets its name at once and outlives a crash. Windows cannot rename an open file.
#ifdef _WIN32
constexpr bool namedAtOnce = false;
#else
constexpr bool namedAtOnce = true;
#endif
} // namespace

void Recorder::start (const std::filesystem::path& path, int sampleRateHz)
{
    stop();
    file.emplace (path, false);
    try
    {
        writer.emplace (*file, OutputFormat { .sampleRateHz = sampleRateHz, .channels = 2 });
        if (namedAtOnce)
            file->commit();
    }
    catch (...)
    {
        writer.reset();
        file.reset();
        throw;
    }

    waiting.drain ([] (const StereoFrame&) {});
    rateHz = sampleRateHz;
    framesWritten = framesLost = 0;
    failure.clear();
    armed = true;
    thread = std::thread ([this] { writeUntilDisarmed(); });
}

std::string Recorder::stop()
{
    if (! file || ! writer)
        return {};
    armed = false;
    thread.join();

    // A file whose header could not be completed still holds its audio, so it is kept too.
    const auto attempt = [this] (auto step)
    {
        try
        {
            step();
        }
        catch (const std::exception& error)
        {
            failure = failure.empty() ? error.what() : failure;
        }
    };
    attempt ([this] { writer->close(); });
    writer.reset();
    if (! namedAtOnce)
        attempt ([this] { file->commit(); });

    auto report = failure.empty() ? "Recorded " + pathText (file->destination()) : "Recording stopped: " + failure;
    if (framesLost > 0)
        report += textOf (", less ", counted (framesLost, "frame"), " for which the disk was too slow");
    file.reset();
    return report + ".";
}

void Recorder::push (const float* const* stereo, int samples) noexcept
{
    if (! armed)
        return;
    for (int sample = 0; sample < samples; ++sample)
    {
        if (waiting.nextSlot() == nullptr)
            ++framesLost;
        waiting.push ({ stereo[0][sample], stereo[1][sample] });
    }
}

void Recorder::writeUntilDisarmed()
{
    try
    {
        while (armed)
        {
            std::this_thread::sleep_for (std::chrono::milliseconds (50));
            writeWaiting();
        }
        writeWaiting();
    }
    catch (const std::exception& error)
    {
        failure = error.what();
        armed = false;
    }
}

void Recorder::writeWaiting()
{
    std::vector<float> left, right;
    waiting.drain (
        [&] (const StereoFrame& frame)
        {
            left.push_back (frame[0]);
            right.push_back (frame[1]);
        });
    writer->write (std::array { left.data(), right.data() }.data(), static_cast<int> (left.size()));
    framesWritten += std::ssize (left);
}
} // namespace sincere
