// Written by Training/floor. Fit again after changing the features: see its README.md.
#pragma once

#include <array>

namespace sincere::test
{
// clang-format off
inline constexpr int floorProbeFrames = 12;
inline constexpr std::array fittedFloors {
    1.0879f, 2.5014f, 1.0924f, 1.5472f, 0.5925f, 0.8164f, 1.1990f, 0.7401f, 1.0541f, 1.5496f, 0.9438f, 1.5917f, 0.6146f,
    0.6259f, 1.5635f, 0.9598f, 1.7204f, 0.7779f, 0.5729f, 0.7963f, 0.7502f,
};
inline constexpr std::array fittedLineShares {
    0.9875f, 0.9279f, 0.9938f, 0.9871f, 0.9827f, 0.9668f, 0.9593f, 0.9945f, 0.9759f, 0.9424f, 0.9742f, 0.9776f, 0.9920f,
    0.9698f, 0.9320f, 0.9916f, 0.9783f, 0.9698f, 0.9395f, 0.9227f, 0.9101f,
};
// clang-format on
} // namespace sincere::test
