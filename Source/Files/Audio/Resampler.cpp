#include "Files/Audio/Resampler.h"

#include <mutex>
#include <soxr.h>
#include <stdexcept>
#include <string>

namespace sincere
{
namespace
{
void throwIfResamplingFailed (soxr_error_t error)
{
    if (error != nullptr)
        throw std::runtime_error (std::string ("resampling failed: ") + error);
}
} // namespace

Resampler::Resampler (double inputRateHz, double outputRateHz, int channels) : state (nullptr, soxr_delete)
{
    // libsoxr sets up its shared tables on first use.
    static std::mutex creating;
    const std::scoped_lock lock (creating);

    const auto layout = soxr_io_spec (SOXR_FLOAT32_S, SOXR_FLOAT32_S);
    const auto quality = soxr_quality_spec (SOXR_VHQ, 0);
    soxr_error_t error = nullptr;
    state.reset (
        soxr_create (inputRateHz, outputRateHz, static_cast<unsigned> (channels), &error, &layout, &quality, nullptr));
    throwIfResamplingFailed (error);
}

Resampler::Frames Resampler::convert (const float* const* input, int inputFrames, float* const* output,
                                      int outputCapacity)
{
    std::size_t used = 0, made = 0;
    throwIfResamplingFailed (soxr_process (state.get(), input, static_cast<std::size_t> (inputFrames), &used,
                                           const_cast<float**> (output), static_cast<std::size_t> (outputCapacity),
                                           &made));
    return { static_cast<int> (used), static_cast<int> (made) };
}
} // namespace sincere
