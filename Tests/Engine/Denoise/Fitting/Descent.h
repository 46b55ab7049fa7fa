#pragma once

#include "Examples.h"

namespace sincere::fitting
{
/// Minimises the posterior mean's weighted squared error by stochastic gradient descent (Adam).
/// On noise alone it also counts the error's fourth power, which is what musical noise raises.
PriorRegression fitRegression (std::vector<Example>, Random&);
} // namespace sincere::fitting
