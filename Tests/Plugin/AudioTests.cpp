#include "Plugin/TestHost.h"
#include "Support/Catch.h"

namespace sincere::test
{
namespace
{
constexpr Settings telephone { .carrierHz = 1850.3, .bandwidthHz = 3100.0 };
constexpr Settings receiver {
    .mode = Mode::demodulate, .carrierHz = 9973.3, .carrierFineHz = 0.017, .bandwidthHz = 8000.0, .phaseDegrees = 30.25
};

Channels stereoNoise (int length)
{
    return { seededNoise (length, 1), seededNoise (length, 2) };
}
} // namespace

TEST_CASE ("An impulse appears after exactly the reported latency")
{
    const auto sampleRateHz = GENERATE (44100.0, 192000.0);
    const auto window = GENERATE (Window::live, Window::mix, Window::master);
    TestHost host ({ .bandwidthHz = 8000.0, .window = window }, { sampleRateHz, 1, 1 });

    Signal impulse (host.processor.getLatencySamples() + 200);
    impulse[100] = 1.0f;
    const auto output = host.play ({ impulse })[0];
    CHECK (std::max_element (output.begin(), output.end()) - output.begin()
           == host.processor.getLatencySamples() + 100);
}

TEST_CASE ("Set through the host's floats, at any block sizes, the processor equals the bare engine")
{
    auto transmitter = receiver, everything = telephone;
    transmitter.mode = Mode::modulate;
    everything.noise = NoiseSource::automatic;
    everything.repairClips = everything.repairDropouts = everything.repairClicks = true;
    everything.gainDb = -3.21;
    const auto settings =
        GENERATE_COPY (Settings(), telephone, receiver, transmitter, everything,
                       Settings { .mode = Mode::reconstruct, .bandwidthHz = 4000.0, .keepPercent = 60.1 });
    const auto feedIsOpen = GENERATE (false, true);

    TestHost host;
    for (auto* parameter : host.processor.parameters().all())
        parameter->setValue (parameter->convertTo0to1 (static_cast<float> (parameter->control.get (settings))));
    host.processor.feed().setOpen (feedIsOpen);
    host.blockSizes = { 512, 37, 0, 1, 8192 };
    host.position = 0;

    const auto input = stereoNoise (10000);
    CHECK ((host.playAligned (input) == render (input, settings).output));
    CHECK (host.allocations == 0);
}

TEST_CASE ("Moving every control allocates nothing and leaves the latency alone")
{
    TestHost host ({ .window = GENERATE (Window::live, Window::mix) }, { 16000.0, 2, 2 });
    host.processor.feed().setOpen (true);
    host.processor.startLearning();
    host.blockSizes = { 64, 200 };
    const auto latency = host.processor.getLatencySamples();

    juce::Random random (1);
    host.beforeBlock = [&] (int)
    {
        const auto all = host.processor.parameters().all();
        auto* parameter = all[random.nextInt (static_cast<int> (all.size()))];
        const AllocationCounter counter;
        if (parameter->control.automatable)
            parameter->setValue (random.nextFloat());
        host.allocations += counter.count();
    };

    for (const auto& channel : host.play (stereoNoise (32000)))
        CHECK (std::isfinite (rmsOf (channel)));
    CHECK (host.allocations == 0);
    CHECK (host.processor.getLatencySamples() == latency);
}

TEST_CASE ("A session with automation renders the same whether or not time passes between its blocks")
{
    const auto renderAt = [] (bool realTime)
    {
        TestHost host ({ .bandwidthHz = 4000.0, .noise = NoiseSource::automatic, .repairClicks = true },
                       { 16000.0, 2, 2 });
        host.processor.setNonRealtime (! realTime);
        host.position = 0;
        host.beforeBlock = [&] (int done)
        {
            host.processor.parameters()["carrier"].set (done / 2.0);
            if (realTime)
                juce::MessageManager::getInstance()->runDispatchLoopUntil (32);
        };
        return host.playAligned (stereoNoise (4000));
    };
    const auto flatOut = renderAt (false);
    CHECK (rmsOf (flatOut[0]) > 0.0);
    CHECK ((renderAt (true) == flatOut));
}

TEST_CASE ("A NaN and an infinity in a tone are repaired, and never leave even in bypass")
{
    const auto clean = tone (12000, 440.0, 16000.0);
    auto damaged = clean;
    damaged[6000] = std::numeric_limits<float>::quiet_NaN();
    damaged[9000] = std::numeric_limits<float>::infinity();

    TestHost host ({ .window = GENERATE (from_range (everyWindow)) }, { 16000.0, 1, 1 });
    CHECK (relativeErrorDb (host.playAligned ({ damaged })[0], clean) < -60.0);
    host.bypassed = true;
    CHECK (std::isfinite (rmsOf (host.playAligned ({ damaged })[0])));
}

TEST_CASE ("Bypass, by the control or by the host, neither clicks nor shifts")
{
    const auto byHost = GENERATE (false, true);
    const auto setBypass = [byHost] (TestHost& host, bool on)
    {
        if (byHost)
            host.bypassed = on;
        else
            host.processor.getBypassParameter()->setValue (on ? 1.0f : 0.0f);
    };

    TestHost toggled (telephone, { 48000.0, 1, 1 });
    toggled.beforeBlock = [&] (int done) { setBypass (toggled, done / 4800 % 2 == 1); };
    const auto input = tone (48000, 1000.0, 48000.0);
    CHECK (relativeErrorDb (inner (toggled.playAligned ({ input })[0], 4000), inner (input, 4000)) < -80.0);

    TestHost held (telephone);
    setBypass (held, true);
    CHECK ((held.playAligned (stereoNoise (5000)) == stereoNoise (5000)));
}

TEST_CASE ("Nothing is left after the declared tail")
{
    auto settings = telephone;
    settings.window = GENERATE (Window::live, Window::mix, Window::master);
    TestHost host (settings, { 16000.0, 1, 1 });
    host.play ({ seededNoise (2000) });
    const auto tail = host.play ({ Signal (juce::roundToInt (host.processor.getTailLengthSeconds() * 16000.0)) });
    CHECK (peakOf (tail[0]) > 0.01);
    CHECK (peakOf (host.play ({ Signal (8000) })[0]) < 1.0e-5);
}

TEST_CASE ("One to eight channels keep their order, and mono feeds both sides of stereo")
{
    const auto channels = GENERATE (1, 2, 6, 8);
    TestHost host (telephone, { 48000.0, channels, channels });
    REQUIRE (host.processor.getTotalNumInputChannels() == channels);

    Channels input;
    for (int channel = 0; channel < channels; ++channel)
        input.push_back (seededNoise (2000, channel));
    const auto output = host.playAligned (input);
    for (int channel = 0; channel < channels; ++channel)
        CHECK (relativeErrorDb (output[channel], render ({ input[channel] }, telephone).output[0]) < -120.0);

    host.prepare ({ 48000.0, 1, 2 });
    CHECK ((host.playAligned ({ input[0] }) == Channels (2, render ({ input[0] }, telephone).output[0])));
}

TEST_CASE ("Layouts that the engine cannot fill are refused")
{
    TestHost host;
    const auto supports = [&] (int inputs, int outputs)
    {
        return host.processor.checkBusesLayoutSupported ({ { juce::AudioChannelSet::discreteChannels (inputs) },
                                                           { juce::AudioChannelSet::discreteChannels (outputs) } });
    };
    CHECK (supports (1, 2));
    CHECK_FALSE (supports (2, 1));
    CHECK_FALSE (supports (0, 0));
    CHECK_FALSE (supports (9, 9));
}

TEST_CASE ("At a sample rate out of range the audio passes, and the processor says why")
{
    TestHost host (telephone);
    host.play (stereoNoise (512));
    host.prepare ({ 768000.0, 2, 2 });
    CHECK (host.processor.getLatencySamples() == 0);
    CHECK ((host.play (stereoNoise (1000)) == stereoNoise (1000)));
    CHECK (host.processor.problem().contains ("sample rate"));

    host.prepare ({});
    CHECK (host.processor.problem().isEmpty());
    CHECK ((host.playAligned (stereoNoise (1000)) == render (stereoNoise (1000), telephone).output));
}

TEST_CASE ("A new window arrives while audio plays, without a click or an allocation, at its reported latency")
{
    TestHost host ({ .window = Window::live }, { 48000.0, 1, 1 });
    const auto newLatency = Timing (Window::mix, 48000.0).latencySamples();
    host.beforeBlock = [&] (int done)
    {
        if (done != 5120)
            return;
        host.processor.parameters()["window"].set (static_cast<double> (Window::mix));
        for (int wait = 0; wait < 1000 && host.processor.getLatencySamples() != newLatency; ++wait)
            juce::MessageManager::getInstance()->runDispatchLoopUntil (10);
    };

    const auto input = tone (40000, 300.0, 48000.0);
    const auto output = host.play ({ input })[0];
    CHECK (host.processor.getLatencySamples() == newLatency);
    CHECK (sharpestBend (inner (output, 1000)) < 2.0 * sharpestBend (input));
    CHECK (std::equal (output.end() - 10000, output.end(), input.end() - 10000 - newLatency));
    CHECK (host.allocations == 0);
}

TEST_CASE ("With the lowest latency, switching a stage on brings a longer one, without a click or an allocation")
{
    TestHost host ({ .latency = Latency::lowest }, { 48000.0, 1, 1 });
    CHECK (host.processor.getLatencySamples() == 64);
    constexpr int withRepairs = 64 + 6720;
    host.beforeBlock = [&] (int done)
    {
        if (done != 5120)
            return;
        host.processor.parameters()["repair-dropouts"].set (1.0);
        for (int wait = 0; wait < 1000 && host.processor.getLatencySamples() != withRepairs; ++wait)
            juce::MessageManager::getInstance()->runDispatchLoopUntil (10);
    };

    const auto input = tone (30000, 300.0, 48000.0);
    const auto output = host.play ({ input })[0];
    CHECK (host.processor.getLatencySamples() == withRepairs);
    CHECK (sharpestBend (inner (output, 1000)) < 2.0 * sharpestBend (input));
    CHECK (std::equal (output.end() - 10000, output.end(), input.end() - 10000 - withRepairs));
    CHECK (host.allocations == 0);
}

TEST_CASE ("The carrier follows the timeline, whichever end of the plug-in the host's clock follows")
{
    constexpr std::int64_t start = 48000LL * 3600 * 5 + 17;
    const auto input = stereoNoise (8000);
    const auto expected = render (input, receiver, { .timelineStart = start }).output;
    REQUIRE (relativeErrorDb (render (input, receiver).output[0], expected[0]) > -20.0);

    TestHost host (receiver);
    host.position = start;
    SECTION ("the input") {}
    SECTION ("the output")
    {
        host.processor.document().setHostClock (HostClock::output);
        host.position = start - host.processor.getLatencySamples();
    }
    SECTION ("a host that tells the position only once")
    {
        host.beforeBlock = [&] (int done) { host.position = done == 0 ? host.position : std::nullopt; };
    }
    SECTION ("a stopped transport, from which the clock runs free")
    {
        host.playing = false;
    }
    SECTION ("a host that plays, but whose position stands still")
    {
        host.beforeBlock = [&] (int) { host.position = start; };
    }
    SECTION ("a host that gives one position for four blocks")
    {
        host.beforeBlock = [&] (int done) { host.position = start + done - done % 2048; };
    }
    CHECK ((host.playAligned (input) == expected));
}

TEST_CASE ("The clock of Ardour is known, and that of any other host is a guess")
{
    const auto [name, clock, isMeasured] = GENERATE (table<const char*, HostClock, bool> ({
        { "ardour-7.3.0", HostClock::output, true },
        { "Mixbus10", HostClock::output, false },
        { "reaper", HostClock::input, false },
    }));
    CHECK (automaticClockIn (name).clock == clock);
    CHECK (automaticClockIn (name).isMeasured == isMeasured);
}

TEST_CASE ("C-QUAM is received alike under either clock")
{
    constexpr int rateHz = 16000;
    Settings settings { .mode = Mode::modulate, .bandwidthHz = 6000.0, .scheme = Scheme::cquam, .iq = true };
    settings.tuneHz = 1973.3;
    const Channels programme { tone (3 * rateHz, 400.0, rateHz, 0.2), tone (3 * rateHz, 1100.0, rateHz, 0.2) };
    const auto station = render (programme, settings, { .sampleRateHz = rateHz }).output;

    settings.mode = Mode::demodulate;
    const auto receivedUnder = [&] (HostClock clock)
    {
        TestHost host (settings, { rateHz, 2, 2 });
        host.processor.document().setHostClock (clock);
        host.position = 0;
        return host.playAligned (station)[0];
    };
    const auto right = receivedUnder (HostClock::input);
    REQUIRE (rmsOf (right) > 0.05);
    CHECK (relativeErrorDb (receivedUnder (HostClock::output), right) < -80.0);
}

TEST_CASE ("A marked range is repaired when the transport passes it, and only then")
{
    const auto clean = tone (24000, 440.0, 48000.0);
    auto damaged = clean;
    std::fill_n (damaged.begin() + 12000, 96, 0.9f);

    TestHost host ({}, { 48000.0, 1, 1 });
    host.processor.document().mark ({ 10.25, 10.252 });
    host.position = 480000;
    host.playing = GENERATE (true, false);

    const auto output = host.playAligned ({ damaged })[0];
    if (host.playing)
        CHECK (relativeErrorDb (output, clean) < relativeErrorDb (damaged, clean) - 20.0);
    else
        CHECK ((output == damaged));
}

TEST_CASE ("The feed lines up input, output, repairs and the timeline across a loop")
{
    TestHost host ({ .gainDb = -6.0 }, { 48000.0, 1, 1 });
    CHECK (host.processor.feed().queues() == nullptr);
    host.processor.feed().setOpen (true);

    // Each input sample is its own position on the timeline.
    constexpr int loopStart = 1000, loopLength = 9000, length = 3 * loopLength;
    const auto levelAt = [] (std::int64_t position) { return static_cast<float> (position) / 16384.0f; };
    Signal input (length);
    for (int index = 0; index < length; ++index)
        input[index] = levelAt (loopStart + index % loopLength);
    input[4000] = std::numeric_limits<float>::quiet_NaN();
    host.blockSizes = { 300 };
    host.beforeBlock = [&] (int done) { host.position = loopStart + done % loopLength; };
    const auto output = host.play ({ input })[0];

    auto& queues = *host.processor.feed().queues();
    int shown = 0, mismatches = 0;
    float deviationAtGap = 0.0f;
    queues.audio.drain (
        [&] (const DisplayAudio& chunk)
        {
            for (int index = 0; index < chunk.samples; ++index, ++shown)
            {
                const auto position = chunk.timelinePosition + index;
                mismatches += chunk.output[0][index] != output[shown] ? 1 : 0;
                if (shown == 4000 + host.processor.getLatencySamples())
                    deviationAtGap = chunk.standardDeviation[0][index];
                else if (position >= loopStart)
                    mismatches += chunk.input[0][index] != levelAt (position) ? 1 : 0;
            }
        });
    CHECK (shown > length - DisplayAudio::capacity);
    CHECK (mismatches == 0);
    CHECK (deviationAtGap > 0.0f);

    REQUIRE (queues.repairs.front() != nullptr);
    CHECK (queues.repairs.front()->range == SampleRange { loopStart + 4000, loopStart + 4001 });
    REQUIRE (queues.models.front() != nullptr);
    CHECK (queues.models.front()->frequenciesHz.back() == Approx (24000.0));

    host.processor.feed().setOpen (false);
    host.play ({ input });
    CHECK (queues.audio.front() == nullptr);
}
} // namespace sincere::test
