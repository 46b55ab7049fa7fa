#pragma once

#include "Files/Audio/Quantise.h"
#include "Files/Bounce/Render.h"

namespace sincere
{
/// One job in two steps, between which a batch can settle on one gain. Nothing has its final name before `finish`.
class BounceRun
{
public:
    /// Checks the job, which must outlive it.
    explicit BounceRun (const BounceJob&);

    /// Writes the output directly if it fits its format. Otherwise, or if `gainWillFollow`, it waits in a float file.
    void render (const BounceProgress&, bool gainWillFollow);

    /// Below 1 if the result must be turned down.
    float gainToFit() const noexcept;

    /// The gain is at most that, and is 1 unless one was needed or announced.
    BounceResult finish (float gain);

private:
    struct Overflow;

    void renderInto (const RenderSink&, const BounceProgress&);
    void renderDirectly (const BounceProgress&);
    void renderToScratch (const BounceProgress&);
    void deliverFromScratch (SampleFormat, float gain);

    const BounceJob& job;
    BouncePlan plan;
    PendingFile output;
    std::unique_ptr<PendingFile> deviation, report, labels, plot, scratch;
    std::unique_ptr<Findings> findings;
    Peaks peaks;
};

/// Every file that a job writes.
std::vector<std::filesystem::path> outputsOf (const BounceJob&);

/// The same for every way to spell a path, whether or not the file exists.
std::filesystem::path resolvedPath (const std::filesystem::path&);
} // namespace sincere
