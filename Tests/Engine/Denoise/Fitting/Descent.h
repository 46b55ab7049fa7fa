#pragma once

#include "Examples.h"

namespace sincere::fitting
{
/// Minimises the posterior mean's weighted squared error by stochastic gradient descent (Adam).

PriorRegression fitRegression (std::vector<Example>, Random&);
} // namespace sincere::fitting
