// The built LV2, driven through its C interface.

#include "Support/Catch.h"
#include "Support/Signals.h"

#include <lv2/atom/atom.h>
#include <lv2/buf-size/buf-size.h>
#include <lv2/options/options.h>
#include <lv2/urid/urid.h>

#include <dlfcn.h>

#include <array>
#include <map>

namespace sincere::test
{
namespace
{
class Lv2Host
{
public:
    static constexpr std::int32_t blockSamples = 512;

    Lv2Host()
    {
        REQUIRE (library != nullptr);
        plugin = reinterpret_cast<LV2_Descriptor_Function> (dlsym (library, "lv2_descriptor")) (0);

        std::array<LV2_Options_Option, 2> options { { { LV2_OPTIONS_INSTANCE, 0, idOf (LV2_BUF_SIZE__maxBlockLength),
                                                        sizeof (blockSamples), idOf (LV2_ATOM__Int),
                                                        &blockSamples } } };
        const LV2_Feature mapFeature { LV2_URID__map, &map }, optionsFeature { LV2_OPTIONS__options, options.data() },
            boundedFeature { LV2_BUF_SIZE__boundedBlockLength, nullptr };
        const std::array<const LV2_Feature*, 4> features { &mapFeature, &optionsFeature, &boundedFeature };
        instance = plugin->instantiate (plugin, 48000.0, "", features.data());
        REQUIRE (instance != nullptr);

        // In the order of the bundle's dsp.ttl.
        std::uint32_t port = 0;
        for (auto* data :
             std::initializer_list<void*> { left.data(), right.data(), left.data(), right.data(), &eventsIn,
                                            eventsOut.data(), &latency, &freeWheeling, &enabled })
            plugin->connect_port (instance, port++, data);
        plugin->activate (instance);
    }

    ~Lv2Host()
    {
        plugin->deactivate (instance);
        plugin->cleanup (instance);
        dlclose (library);
    }

    void reactivate()
    {
        plugin->deactivate (instance);
        plugin->activate (instance);
    }

    /// Whole blocks. Returns the left output.
    Signal play (Signal audio)
    {
        for (auto block = audio.begin(); block != audio.end(); block += blockSamples)
        {
            std::copy_n (block, blockSamples, left.begin());
            right = left;
            eventsIn.atom = { sizeof (eventsIn.body), idOf (LV2_ATOM__Sequence) };
            eventsOut.front().atom = { sizeof (eventsOut) - sizeof (LV2_Atom), idOf (LV2_ATOM__Chunk) };
            plugin->run (instance, blockSamples);
            std::copy (left.begin(), left.end(), block);
        }
        return audio;
    }

    int latencySamples() const { return static_cast<int> (latency); }

private:
    LV2_URID idOf (const char* uri) { return ids.try_emplace (uri, ids.size() + 1).first->second; }

    std::map<std::string, LV2_URID> ids;
    LV2_URID_Map map { this, [] (void* host, const char* uri) { return static_cast<Lv2Host*> (host)->idOf (uri); } };

    void* library = dlopen (SINCERE_LV2_LIBRARY, RTLD_NOW);
    const LV2_Descriptor* plugin = nullptr;
    LV2_Handle instance = nullptr;

    std::array<float, blockSamples> left {}, right {};
    alignas (8) LV2_Atom_Sequence eventsIn {};
    alignas (8) std::array<LV2_Atom_Sequence, 512> eventsOut {};
    float latency = 0.0f, freeWheeling = 0.0f, enabled = 1.0f;
};
} // namespace

TEST_CASE ("Activating the LV2 again forgets the audio that was in it")
{
    const auto input = seededNoise (32 * Lv2Host::blockSamples);
    Lv2Host host;
    const auto first = host.play (input);
    REQUIRE (host.latencySamples() > 0);
    REQUIRE (host.latencySamples() < std::ssize (input));
    REQUIRE (std::equal (first.begin() + host.latencySamples(), first.end(), input.begin()));

    host.reactivate();
    CHECK ((host.play (input) == first));
}
} // namespace sincere::test
