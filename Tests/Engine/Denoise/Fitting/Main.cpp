#include "Descent.h"
#include "Engine/Denoise/Framing.h"

#include <cstdio>

namespace sincere::fitting
{
namespace
{
void printRow (const char* before, std::span<const float> row, const char* after)
{
    std::printf ("%s{", before);
    for (std::size_t index = 0; index < row.size(); ++index)
        std::printf ("%s %.3ff", index > 0 ? "," : "", row[index]);
    std::printf (" }%s\n", after);
}

void fitAndPrint (Window window, std::span<const Lesson> lessons, Random& random)
{
    const auto shapes = denoisingShapes (Timing (window, 48000.0));

    std::vector<PriorRegression> fitted;
    while (fitted.size() < shapes.size())
    {
        const auto pass = fitted.size();
        fitted.push_back (fitRegression (collectExamples (lessons, window, pass, fitted, random), random));

        // The correction takes synthesis for the transpose of analysis, which needs nearly symmetric frames.
        if (2 * shapes[pass].synthesis > shapes[pass].size)
            fitted.back() = fitRegression (collectExamples (lessons, window, pass, fitted, random), random);
        const auto& rows = fitted.back().hidden;
        for (const auto& unit : rows)
            printRow (&unit == &rows.front() ? "    { { { " : "          ", unit,
                      &unit == &rows.back() ? " } }," : ",");
        printRow ("      ", fitted.back().signalToNoise, ",");
        printRow ("      ", fitted.back().trust, " },");
    }
}

void printSource (std::span<const std::string> recordings)
{
    Random random (1);
    const auto lessons = makeLessons (recordings, random);

    std::puts ("// Written by FitDenoiser. Fit again after changing features or frames: see Training/floor/README.md.\n"
               "#include \"Engine/Denoise/AdaptivePrior.h\"\n\n"
               "namespace sincere\n{\n// clang-format off\n"
               "const std::array<PriorRegression, 6> everyFittedRegression { {");
    for (const auto window : { Window::live, Window::mix, Window::master })
        fitAndPrint (window, lessons, random);
    std::puts ("} };\n// clang-format on\n} // namespace sincere");
}
} // namespace
} // namespace sincere::fitting

int main (int count, char** arguments)
{
    try
    {
        if (count < 2)
            throw std::invalid_argument ("Usage: FitDenoiser CLEAN-RECORDING... > FittedRegressions.cpp");
        sincere::fitting::printSource (std::vector<std::string> (arguments + 1, arguments + count));
        return 0;
    }
    catch (const std::exception& error)
    {
        std::fprintf (stderr, "%s\n", error.what());
        return 1;
    }
}
