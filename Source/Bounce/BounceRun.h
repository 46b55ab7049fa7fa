#pragma once

#include "Bounce/Render.h"
#include "Files/Audio/Quantise.h"
#include "Files/Media/Remux.h"

namespace sincere
{
/// One job, from its plan to its files. Nothing has its final name before all is written.
class BounceRun
{
public:
    /// The job must outlive it, and be free of collisions.
    explicit BounceRun (const BounceJob&);

    BounceResult run (const BounceProgress&);

private:
    struct Overflow;

    /// Writes the output directly if it fits its format. Otherwise it waits in a float file.
    void render (const BounceProgress&);
    void renderInto (const RenderSink&, const BounceProgress&);
    void renderDirectly (const BounceProgress&);
    void renderToScratch (const BounceProgress&);

    /// Chooses a roomier format or a gain if the result needs one, and says so. Returns the gain.
    float makeRoom (BounceResult&);
    void deliverFromScratch (float gain);

    const PendingFile& audioFile() const noexcept { return remux ? remux->sound() : output; }

    const BounceJob& job;
    BouncePlan plan;
    PendingFile output;
    std::unique_ptr<PendingFile> deviation, report, labels, plot, preset, scratch;
    std::unique_ptr<Remux> remux;
    std::unique_ptr<Findings> findings;
    Peaks peaks;

    /// Measured only for a ceiling.
    double truePeak = 0.0;
};
} // namespace sincere
