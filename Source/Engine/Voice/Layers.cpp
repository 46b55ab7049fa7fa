#include "Engine/Voice/Layers.h"

#include "Engine/Dsp/Lanes.h"
#include "Engine/Dsp/Vectorised.h"
#include "Engine/Voice/Arrays.h"

#include <algorithm>
#include <stdexcept>

namespace sincere
{
namespace
{
struct DenseProduct
{
    const float *input, *weights, *biases;
    float* output;
    int inputs, inputStride, columns;
};

/// The sums of a block stay in registers. Eigen's product is tied to the oldest instruction set that the build allows.
template <int Rows>
EIGEN_ALWAYS_INLINE void addRowsOfProduct (const DenseProduct& product, int firstRow) noexcept
{
    constexpr auto width = DenseLayer::blockColumns;
    const auto* input = product.input + firstRow * product.inputStride;
    for (int first = 0; first < product.columns; first += width)
    {
        float sums[Rows][width] = {};
        for (std::ptrdiff_t inner = 0; inner < product.inputs; ++inner)
        {
            const auto* weights = product.weights + inner * product.columns + first;
#pragma GCC unroll 4
            for (int row = 0; row < Rows; ++row)
            {
                const auto value = input[row * product.inputStride + inner];
                SINCERE_LANES (width)
                for (int column = 0; column < width; ++column)
                    sums[row][column] += value * weights[column];
            }
        }

#pragma GCC unroll 4
        for (int row = 0; row < Rows; ++row)
        {
            auto* output = product.output + (firstRow + row) * product.columns + first;
            SINCERE_LANES (width)
            for (int column = 0; column < width; ++column)
                output[column] += sums[row][column] + product.biases[first + column];
        }
    }
}

constexpr Vectorised addDenseProduct = [] (const DenseProduct& product, int rows) noexcept
{
    if (rows == 1)
        addRowsOfProduct<1> (product, 0);
    else
        for (int row = 0; row < rows; row += 4)
            addRowsOfProduct<4> (product, row);
};

/// Through tanh, which Eigen computes as a ratio of polynomials, faster than its exponential.
template <typename Values>
auto sigmoidOf (const Values& values) noexcept
{
    return 0.5f + 0.5f * (0.5f * values).tanh();
}
} // namespace

Buffer<float> WeightReader::read (int rows, int columns, int stride)
{
    if (std::ssize (remaining) < rows * columns)
        throw std::logic_error ("The voice network has too few weights for its layers");

    Buffer<float> values (rows * stride);
    for (int index = 0; index < rows * columns; ++index)
        values[index / columns * stride + index % columns] = Eigen::numext::bit_cast<Eigen::half> (remaining[index]);
    remaining = remaining.subspan (rows * columns);
    return values;
}

DenseLayer::DenseLayer (WeightReader& reader, int inputCount, int outputCount)
    : inputs (inputCount), paddedOutputs ((outputCount + blockColumns - 1) / blockColumns * blockColumns),
      weights (reader.read (inputs, outputCount, paddedOutputs)), biases (reader.read (1, outputCount, paddedOutputs))
{
}

void DenseLayer::apply (const float* input, std::span<float> output, int inputStride) const noexcept
{
    std::fill (output.begin(), output.end(), 0.0f);
    addTo (input, output, inputStride);
}

void DenseLayer::addTo (const float* input, std::span<float> output, int inputStride) const noexcept
{
    addDenseProduct ({ input, weights.data(), biases.data(), output.data(), inputs,
                       inputStride > 0 ? inputStride : inputs, paddedOutputs },
                     static_cast<int> (output.size()) / paddedOutputs);
}

void LstmLayer::State::clear() noexcept
{
    std::fill (output.begin(), output.end(), 0.0f);
    std::fill (cell.begin(), cell.end(), 0.0f);
}

LstmLayer::LstmLayer (WeightReader& reader, int inputCount, int unitCount)
    : units (unitCount), fromInput (reader, inputCount, gateCount * units),
      fromOutput (reader, units, gateCount * units)
{
}

void LstmLayer::advance (const float* input, State& state, std::span<float> scratch) const noexcept
{
    const auto gates = scratch.first (gateCount * state.output.size());
    fromInput.apply (input, gates);
    fromOutput.addTo (state.output.data(), gates);

    for (int first = 0; first < std::ssize (state.output); first += units)
    {
        const auto gate = [&] (int index)
        { return readOnlyArray (gates.subspan (gateCount * first + index * units, units)); };
        auto cell = writableArray (std::span (state.cell).subspan (first, units));
        cell = sigmoidOf (gate (1)) * cell + sigmoidOf (gate (0)) * gate (2).tanh();
        writableArray (std::span (state.output).subspan (first, units)) = sigmoidOf (gate (3)) * cell.tanh();
    }
}

void applySigmoid (std::span<float> values) noexcept
{
    writableArray (values) = sigmoidOf (readOnlyArray (values)).max (0.0f).min (1.0f);
}

void applySilu (std::span<float> values) noexcept
{
    writableArray (values) *= sigmoidOf (readOnlyArray (values));
}
} // namespace sincere
