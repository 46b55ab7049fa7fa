#pragma once

namespace sincere
{
/// What the hum stage and the denoiser have taken off. An energy is a sum of squared samples, so channels add.
struct Reduction
{
    double humEnergy = 0.0;
    /// The sum of the mains frequency, weighted by that energy.
    double humEnergyTimesHz = 0.0;

    double noiseEnergy = 0.0;
    /// Of the quietest tenth of the audio that is not silent, on each side of the denoiser.
    double floorEnergyBefore = 0.0, floorEnergyAfter = 0.0;

    Reduction& operator+= (const Reduction& other) noexcept
    {
        humEnergy += other.humEnergy;
        humEnergyTimesHz += other.humEnergyTimesHz;
        noiseEnergy += other.noiseEnergy;
        floorEnergyBefore += other.floorEnergyBefore;
        floorEnergyAfter += other.floorEnergyAfter;
        return *this;
    }
};
} // namespace sincere
