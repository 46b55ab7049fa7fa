#pragma once

namespace sincere::cquam
{
/// With S = L + R and D = L - R, the envelope is 1 + S and the phase is atan ((D + pilot) / (1 + S)).
inline constexpr double pilotHz = 25.0;
inline constexpr double pilotDepth = 0.05;

/// The receiver follows the phase to 78 degrees, and S or D to 150%.
inline constexpr double leastCosine = 0.2, largestModulation = 1.5;
} // namespace sincere::cquam
