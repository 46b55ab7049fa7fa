#include "Gp/Estimate.h"

#include <cstdio>
#include <ctime>
#include <random>
#include <stdexcept>

#if __has_include(<sys/resource.h>)
#include <sys/resource.h>
#endif

namespace
{
using namespace sincere::gp;

double peakMegabytes()
{
#if defined(__linux__)
    rusage usage {};
    getrusage (RUSAGE_SELF, &usage);
    return static_cast<double> (usage.ru_maxrss) / 1024.0;
#else
    return NAN;
#endif
}

double signalAt (double time)
{
    return std::sin (0.41 * time) + std::sin (1.7 * time + 1.0) + std::sin (2.9 * time + 2.0);
}

/// The mean and variance at every one of `count` random times. One unit of time is one Nyquist interval.
double run (const char* name, size_t count, double duration, Solver solver)
{
    std::mt19937 random (1);
    std::uniform_real_distribution<double> anyTime (0.0, duration);
    std::normal_distribution<double> noise (0.0, 0.1);
    Request request { .solver = { solver } };
    std::vector<double> values;
    for (size_t i = 0; i < count; ++i)
        values.push_back (signalAt (request.times.emplace_back (anyTime (random))) + noise (random));

    const auto start = std::clock();
    const auto elapsed = [&] { return static_cast<double> (std::clock() - start) / CLOCKS_PER_SEC; };
    try
    {
        const auto result = estimate ({ request.times, values }, { sincKernel (1.5, 0.0, 1.0), 0.01 }, request);
        const double seconds = elapsed();

        double squares = 0.0;
        for (size_t i = 0; i < count; ++i)
            squares += std::pow (result.channels[0].mean[i] - signalAt (request.times[i]), 2);
        std::printf ("%-24s %8zu %9zu %8zu %8.3f %8.0f %10.5f\n", name, count, result.inducingCount, result.windowCount,
                     seconds, peakMegabytes(), std::sqrt (squares / static_cast<double> (count)));
        return seconds;
    }
    catch (const std::length_error&)
    {
        std::printf ("%-24s %8zu   refused after %.3f s\n", name, count, elapsed());
        return 0.0;
    }
}
} // namespace

int main()
{
    std::printf ("%-24s %8s %9s %8s %8s %8s %10s\n", "", "points", "inducing", "windows", "CPU s", "peak MB",
                 "RMS error");
    const double sparse = run ("sparse", 5000, 226.0, Solver::sparse);
    for (const size_t count : { 100000, 1000000 })
    {
        run ("denser record", count, 226.0, Solver::sparse);
        run ("longer record, 4x rate", count, static_cast<double> (count) / 4.0, Solver::automatic);
    }
    run ("exact", 1000000, 226.0, Solver::exact);

    // Last, because its matrix would hide the others' peak memory.
    const double exact = run ("exact", 5000, 226.0, Solver::exact);
    std::printf ("Sparse is %.0f times as fast as exact.\n", exact / sparse);
}
