#include "Engine/Voice/VoiceNetwork.h"

#include "Engine/Voice/Arrays.h"

#include <algorithm>

namespace sincere
{
namespace
{
constexpr int activationCount = voice::bands * voice::channels;
constexpr int marginFeatures = voice::marginRectangles * voice::features;

/// Decoders and summaries have no more outputs for a band than one block holds.
constexpr int narrowStride = DenseLayer::blockColumns;

constexpr float layerNormEpsilon = 1e-5f;

/// Bands are columns, since Eigen stores by column.
template <int Channels>
Eigen::Map<Eigen::Array<float, Channels, voice::bands>> byBand (float* values) noexcept
{
    return Eigen::Map<Eigen::Array<float, Channels, voice::bands>> (values);
}
} // namespace

VoiceNetwork::VoiceNetwork (Window chosenWindow)
    : weights (&VoiceWeights::shared()), window (chosenWindow),
      frames (framesAhead (window) + 1,
              { .features = Buffer<float> (voice::rectangles * voice::features + 2 * marginFeatures),
                .encoded = Buffer<float> (activationCount),
                .activations = Buffer<float> (activationCount),
                .summary = Buffer<float> (voice::bands * narrowStride) }),
      lstmStates (voice::blocks, { voice::bands, voice::channels }), scratch (activationCount),
      gates (LstmLayer::gateCount * activationCount), terms (voice::bands * narrowStride),
      liveState (1, voice::liveChannels), liveFloors (voice::liveRectangles),
      liveInput (voice::liveRectangles + voice::bands * voice::liveContext)
{
}

void VoiceNetwork::reset() noexcept
{
    features.reset();
    for (auto& state : lstmStates)
        state.clear();
    liveState.clear();
    writableArray (terms).setZero();
    writableArray (liveFloors).setZero();
}

VoiceNetwork::Frame& VoiceNetwork::frameAgo (int count) noexcept
{
    return frames[(newest + frames.size() - count) % frames.size()];
}

void VoiceNetwork::encode (std::span<const std::complex<float>> longSpectrum) noexcept
{
    newest = (newest + 1) % static_cast<int> (frames.size());
    auto& frame = frameAgo (0);
    frame.isSilent = std::all_of (longSpectrum.begin(), longSpectrum.end(), [] (auto bin) { return bin == 0.0f; });
    if (frame.isSilent)
        return;

    features.measure (longSpectrum, std::span (frame.features).subspan (marginFeatures));

    frame.encoded = weights->bandBiases;
    weights->encoder.addTo (frame.features.data(), frame.encoded, voice::bandRectangles * voice::features);
    scratch = frame.encoded;
    applySilu (scratch);
    weights->embedding.apply (scratch.data(), frame.activations);
}

void VoiceNetwork::runStep (int step) noexcept
{
    if (step < voice::blocks)
    {
        if (! frameAgo (0).isSilent)
            runBlock (step);
        return;
    }

    if (window == Window::master)
        summarise();
    if (frameAgo (framesAhead (window)).isSilent)
        return;

    if (window == Window::live)
    {
        decode (weights->liveDecoder);
        for (int index = 0; index < voice::liveRectangles; ++index)
            liveFloors[index] = 0.5f * (features.floors()[2 * index] + features.floors()[2 * index + 1]);
    }
    else if (window == Window::mix)
    {
        decode (weights->mixDecoder);
    }
    else
    {
        addLookAhead();
        decode (weights->masterDecoder);
    }
}

void VoiceNetwork::runBlock (int index) noexcept
{
    auto& activations = frameAgo (0).activations;
    scratch = activations;
    for (auto band : byBand<voice::channels> (scratch.data()).colwise())
    {
        band -= band.mean();
        band /= std::sqrt (band.square().mean() + layerNormEpsilon);
    }

    weights->blocks[index].recurrence.advance (scratch.data(), lstmStates[index], gates);
    writableArray (activations) += readOnlyArray (lstmStates[index].output);
    mixBands (weights->blocks[index].mixer, activations);
}

void VoiceNetwork::mixBands (const VoiceWeights::Mixer& mixer, std::span<float> activations) noexcept
{
    constexpr auto count = voice::bands * voice::mixedChannels;
    const auto narrow = std::span (gates).first (count), mixed = std::span (gates).subspan (count, count);
    mixer.narrow.apply (activations.data(), narrow);
    applySilu (narrow);

    using Bands = Eigen::Array<float, voice::mixedChannels, voice::bands>;
    for (int band = 0; band < voice::bands; ++band)
        byBand<voice::mixedChannels> (mixed.data()).col (band) =
            (Bands::Map (narrow.data()) * Bands::Map (&mixer.across[band * count])).rowwise().sum();
    applySilu (mixed);
    mixer.widen.addTo (mixed.data(), activations);
}

void VoiceNetwork::summarise() noexcept
{
    auto& frame = frameAgo (0);
    if (frame.isSilent)
        writableArray (frame.summary).setZero();
    else
        weights->summary.apply (frame.activations.data(), frame.summary);
}

void VoiceNetwork::addLookAhead() noexcept
{
    constexpr int taps = voice::framesAhead.size(), latest = voice::framesAhead.back();
    for (int tap = 0; tap < taps; ++tap)
        byBand<taps * voice::aheadChannels> (gates.data())
            .middleRows<voice::aheadChannels> (tap * voice::aheadChannels) =
            byBand<narrowStride> (frameAgo (latest - voice::framesAhead[tap]).summary.data())
                .topRows<voice::aheadChannels>();

    auto& activations = frameAgo (latest).activations;
    weights->foresight.addTo (gates.data(), activations);
    mixBands (weights->masterMixer, activations);
}

void VoiceNetwork::decode (const VoiceWeights::Decoder& decoder) noexcept
{
    const auto& frame = frameAgo (framesAhead (window));
    scratch = frame.encoded;
    decoder.hidden.addTo (frame.activations.data(), scratch);
    applySilu (scratch);
    decoder.output.apply (scratch.data(), terms);
}

void VoiceNetwork::findShares (std::span<const float> levels, std::span<float> shares) noexcept
{
    if (readOnlyArray (levels).maxCoeff() == 0.0f)
        writableArray (shares).setZero();
    else if (window == Window::live)
        findShortLogRatios (levels, shares);
    else
        findLongLogRatios (shares);
    applySigmoid (shares);
}

void VoiceNetwork::findLongLogRatios (std::span<float> logRatios) noexcept
{
    const auto* row = &frameAgo (framesAhead (window)).features[marginFeatures];
    for (int rectangle = 0; rectangle < voice::rectangles; ++rectangle, row += voice::features)
    {
        // An offset, then a slope for each direct feature.
        const auto* own = &terms[rectangle / voice::bandRectangles * narrowStride + rectangle % voice::bandRectangles];
        logRatios[rectangle] = own[0];
        for (int feature = 0; feature < voice::directFeatures; ++feature)
            logRatios[rectangle] += own[(1 + feature) * voice::bandRectangles] * row[feature];
    }
}

void VoiceNetwork::findShortLogRatios (std::span<const float> levels, std::span<float> logRatios) noexcept
{
    // A band's terms are its offsets, its slopes and then its context.
    constexpr auto perBand = voice::liveRectangles / voice::bands;
    levelsToLoudness (levels, std::span (liveInput).first (voice::liveRectangles));
    for (int rectangle = 0; rectangle < voice::liveRectangles; ++rectangle)
    {
        const auto* own = &terms[rectangle / perBand * narrowStride + rectangle % perBand];
        liveInput[rectangle] = loudnessContrast (liveInput[rectangle], liveFloors[rectangle]);
        logRatios[rectangle] = own[0] + own[perBand] * liveInput[rectangle];
    }
    byBand<voice::liveContext> (&liveInput[voice::liveRectangles]) =
        byBand<narrowStride> (terms.data()).middleRows<voice::liveContext> (2 * perBand);

    weights->liveRecurrence.advance (liveInput.data(), liveState, gates);
    weights->liveCorrection.addTo (liveState.output.data(), logRatios);
}
} // namespace sincere
