#include "App/Main/JackLatency.h"

#ifdef __linux__

#include <algorithm>
#include <atomic>
#include <jack/jack.h>
#include <limits>
#include <string_view>
#include <vector>

// Only a client's own callback may state its latency, and JUCE neither sets one nor shows its client. It does look up
// each of JACK's functions by name, so the linker sends those look-ups here, and two of them get a wrapper.
extern "C" void* __real_dlsym (void* library, const char* name);

namespace sincere
{
namespace
{
void* jackLibrary = nullptr;
jack_client_t* activeClient = nullptr;
std::atomic<jack_nframes_t> ownLatency { 0 };

#define SINCERE_JACK(function) reinterpret_cast<decltype (&(function))> (__real_dlsym (jackLibrary, #function))

std::vector<jack_port_t*> portsOf (jack_client_t* client, JackPortFlags direction)
{
    std::vector<jack_port_t*> ports;
    const auto** names = SINCERE_JACK (jack_get_ports) (client, nullptr, nullptr, direction);
    for (const auto* const* name = names; name != nullptr && *name != nullptr; ++name)
        if (auto* port = SINCERE_JACK (jack_port_by_name) (client, *name);
            port != nullptr && SINCERE_JACK (jack_port_is_mine) (client, port) != 0)
            ports.push_back (port);
    SINCERE_JACK (jack_free) (static_cast<void*> (names));
    return ports;
}

/// Capture latency flows from the inputs to the outputs, and playback latency the other way.
void passLatencyOn (jack_latency_callback_mode_t mode, void* argument)
{
    auto* client = static_cast<jack_client_t*> (argument);
    const auto isCapture = mode == JackCaptureLatency;

    constexpr auto none = std::numeric_limits<jack_nframes_t>::max();
    jack_latency_range_t range { none, 0 };
    for (auto* port : portsOf (client, isCapture ? JackPortIsInput : JackPortIsOutput))
    {
        jack_latency_range_t own {};
        SINCERE_JACK (jack_port_get_latency_range) (port, mode, &own);
        if (SINCERE_JACK (jack_port_connected) (port) > 0)
            range = { std::min (range.min, own.min), std::max (range.max, own.max) };
    }
    range = { std::min (range.min, range.max) + ownLatency, range.max + ownLatency };
    for (auto* port : portsOf (client, isCapture ? JackPortIsOutput : JackPortIsInput))
        SINCERE_JACK (jack_port_set_latency_range) (port, mode, &range);
}

int activateWithLatency (jack_client_t* client)
{
    activeClient = client;
    SINCERE_JACK (jack_set_latency_callback) (client, passLatencyOn, client);
    return SINCERE_JACK (jack_activate) (client);
}

int deactivateAndForget (jack_client_t* client)
{
    activeClient = activeClient == client ? nullptr : activeClient;
    return SINCERE_JACK (jack_deactivate) (client);
}
} // namespace

void reportLatencyToJack (int samples)
{
    const auto latency = static_cast<jack_nframes_t> (samples);
    if (ownLatency.exchange (latency) != latency && activeClient != nullptr)
        SINCERE_JACK (jack_recompute_total_latencies) (activeClient);
}
} // namespace sincere

extern "C" void* __wrap_dlsym (void* library, const char* name)
{
    const std::string_view wanted = name;
    if (wanted != "jack_activate" && wanted != "jack_deactivate")
        return __real_dlsym (library, name);

    sincere::jackLibrary = library;
    return reinterpret_cast<void*> (wanted == "jack_activate" ? sincere::activateWithLatency
                                                              : sincere::deactivateAndForget);
}

#else

void sincere::reportLatencyToJack (int) {}

#endif
