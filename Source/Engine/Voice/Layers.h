#pragma once

#include "Engine/Dsp/Buffer.h"

#include <cstdint>
#include <span>

namespace sincere
{
/// Hands out half-precision numbers in the order in which they were stored.
class WeightReader
{
public:
    explicit WeightReader (std::span<const std::uint16_t> halves) : remaining (halves) {}

    /// Pads each row with zeros to `stride`. Throws if the numbers run out.
    Buffer<float> read (int rows, int columns, int stride);

    bool isFinished() const noexcept { return remaining.empty(); }

private:
    std::span<const std::uint16_t> remaining;
};

/// An affine map, applied to each row of its input.
class DenseLayer
{
public:
    /// Rows of output are padded to whole blocks.
    static constexpr int blockColumns = 32;

    DenseLayer (WeightReader&, int inputCount, int outputCount);

    int stride() const noexcept { return paddedOutputs; }

    /// As many rows as `output` holds: one, or a multiple of four. Rows of input start `inputStride` apart, and may
    /// overlap. Zero means that they follow one another.
    void apply (const float* input, std::span<float> output, int inputStride = 0) const noexcept;
    void addTo (const float* input, std::span<float> output, int inputStride = 0) const noexcept;

private:
    int inputs, paddedOutputs;

    /// [input, output] and [output].
    Buffer<float> weights, biases;
};

/// Long short-term memory (Hochreiter and Schmidhuber), with the gates in the order input, forget, cell, output.
class LstmLayer
{
public:
    /// [row, unit]
    struct State
    {
        State (int rows, int units) : output (rows * units), cell (output) {}

        void clear() noexcept;

        Buffer<float> output, cell;
    };

    static constexpr int gateCount = 4;

    LstmLayer (WeightReader&, int inputCount, int unitCount);

    /// `scratch` has room for the gates of every row.
    void advance (const float* input, State&, std::span<float> scratch) const noexcept;

private:
    int units;
    DenseLayer fromInput, fromOutput;
};

void applySigmoid (std::span<float>) noexcept;

/// x times its sigmoid.
void applySilu (std::span<float>) noexcept;
} // namespace sincere
