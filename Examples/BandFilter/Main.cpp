#include <Engine/Engine.h>
#include <cstdio>

// Passes an impulse through a 3 kHz low-pass. Its peak is the band's share of the spectrum: 3 of 24 kHz.
int main()
{
    sincere::Engine engine ({ .inputChannels = 1, .outputChannels = 1 }, { .bandwidthHz = 6000.0 });
    std::vector<float> audio (48000);
    audio[0] = 1.0f;
    float* channels[] = { audio.data() };
    engine.process ({ .input = channels, .output = channels, .samples = 48000 });
    std::printf ("%.3f\n", audio[engine.latencySamples()]);
}
