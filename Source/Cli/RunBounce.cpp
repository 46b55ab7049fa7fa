#include "Cli/BounceArguments.h"
#include "Engine/Controls/Controls.h"
#include "Engine/Denoise/NoiseLearner.h"
#include "Engine/Engine.h"
#include "Files/FileError.h"

#include <cmath>
#include <fstream>
#include <sndfile.h>

namespace sincere
{
namespace
{
struct EventWriter : RepairListener
{
    std::ofstream file;
    double rate = 1.0;
    void repaired (const RepairEvent& e) override
    {
        file << std::fixed << e.range.start / rate << '\t' << e.range.end / rate << '\t' << e.kindName() << '\n';
    }
};
} // namespace

void runBounce (const BounceArguments& arguments)
{
    Settings settings { .window = Window::master };
    const auto& given = arguments.controls;
    if (given.contains ("iq"))
        settings.scheme = Scheme::cquam, settings.bandwidthHz = 20000.0;
    if (given.contains ("iq") || given.contains ("scheme"))
        settings.mode = Mode::demodulate;
    for (const auto& [id, text] : given)
        applyControlText (settings, id, text);
    settings.repairClips |= settings.hasClipLevel();
    if (arguments.band)
    {
        const auto low = std::stod (*arguments.band),
                   high = std::stod (arguments.band->substr (arguments.band->find (':') + 1));
        settings.carrierHz = low > 0.0 ? (low + high) / 2.0 : 0.0;
        settings.bandwidthHz = low > 0.0 ? high - low : 2.0 * high;
    }

    if (arguments.learnNoise)
        settings.noise = NoiseSource::learnt;
    SF_INFO info {};
    auto* in = sf_open (arguments.files.at (0).c_str(), SFM_READ, &info);
    if (in == nullptr)
        throw FileError (arguments.files[0], sf_strerror (nullptr));
    const int outs = settings.mode == Mode::demodulate || (settings.isRadio() && settings.iq) ? 2 : info.channels;
    Engine engine ({ double (info.samplerate), info.channels, outs }, settings);

    std::vector<SampleRange> marked;
    std::ifstream labels (arguments.missing.value_or (""));
    std::string rest;
    for (double start = 0, end = 0; labels >> start >> end; std::getline (labels, rest))
        marked.push_back ({ std::llround (start * info.samplerate), std::llround (end * info.samplerate) });
    engine.setMarkedRanges (marked);
    EventWriter events;
    events.rate = info.samplerate;
    if (arguments.labels)
        events.file.open (*arguments.labels), engine.setRepairListener (&events);

    const auto create = [&] (const std::string& path)
    {
        SF_INFO format { .samplerate = info.samplerate, .channels = outs, .format = SF_FORMAT_WAV | SF_FORMAT_FLOAT };
        auto* file = sf_open (path.c_str(), SFM_WRITE, &format);
        if (file == nullptr)
            throw FileError (path, sf_strerror (nullptr));
        sf_command (file, SFC_SET_ADD_PEAK_CHUNK, nullptr, SF_FALSE);
        return file;
    };
    auto* out = create (arguments.files.at (1));
    auto* deviation = arguments.standardDeviation ? create (*arguments.standardDeviation) : nullptr;

    constexpr int block = 8192;
    std::vector<float> frames (block * maximumChannels), planes (3 * block * maximumChannels);
    std::vector<float*> pointers;
    for (int i = 0; i < 3 * maximumChannels; ++i)
        pointers.push_back (&planes[i * block]);
    auto *input = pointers.data(), *output = input + maximumChannels, *spread = output + maximumChannels;
    if (const auto& text = arguments.learnNoise)
    {
        NoiseLearner learner (info.samplerate, info.channels);
        const auto first = std::llround (std::stod (*text) * info.samplerate);
        auto left = std::llround (std::stod (text->substr (text->find (':') + 1)) * info.samplerate) - first;
        sf_seek (in, first, SEEK_SET);
        while (const int count = sf_readf_float (in, frames.data(), std::min<std::int64_t> (block, left)))
        {
            for (int c = 0; c < info.channels; ++c)
                for (int i = 0; i < count; ++i)
                    input[c][i] = frames[i * info.channels + c];
            learner.push (input, count);
            left -= count;
        }
        engine.setNoiseProfile (learner.profile());
        sf_seek (in, 0, SEEK_SET);
    }
    for (std::int64_t read = 0, position = -engine.latencySamples(); position < read; position += block)
    {
        const auto count = sf_readf_float (in, frames.data(), block);
        read += count;
        for (int c = 0; c < info.channels; ++c)
            for (int i = 0; i < block; ++i)
                input[c][i] = i < count ? frames[i * info.channels + c] : 0.0f;
        engine.process ({ input, output, block, std::nullopt, deviation != nullptr ? spread : nullptr });
        const auto wanted = SampleRange { position, position + block }.within ({ 0, read });
        for (const auto& pair : { std::pair (out, output), std::pair (deviation, spread) })
        {
            if (pair.first == nullptr || wanted.isEmpty())
                continue;
            for (int c = 0; c < outs; ++c)
                for (int i = 0; i < block; ++i)
                    frames[i * outs + c] = pair.second[c][i];
            sf_writef_float (pair.first, &frames[(wanted.start - position) * outs], wanted.length());
        }
    }
    engine.finishEvents();
    sf_close (out);
    if (deviation != nullptr)
        sf_close (deviation);
}
} // namespace sincere
