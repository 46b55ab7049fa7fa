#pragma once

#include "Bounce/BouncePlan.h"
#include "Engine/Output/Reduction.h"
#include "Engine/Radio/RadioStatus.h"
#include "Files/Audio/BinaryFile.h"
#include "Files/PendingFile.h"

namespace sincere
{
/// "0.4 ms", "12 ms", "3.1 s".
std::string durationText (double seconds);

/// "0:03.125", "1:02:03.125", as options and labels take it.
std::string clockText (double seconds, int decimals = 3);

/// What a bounce finds on its way. Each repair goes straight to the report and the labels, so memory stays constant.
class Findings
{
public:
    /// Either file may be null. All arguments must outlive it.
    Findings (const BouncePlan&, const PendingFile* reportFile, const PendingFile* labelsFile);

    /// At the engine's rate, and within the file.
    void add (const RepairEvent&);

    /// The radio's state, which has held for this many frames.
    void add (const RadioStatus&, int frames);
    bool hasLocked() const noexcept { return lockedFrames > 0; }

    void add (const Reduction& more) noexcept { reduction += more; }

    /// After the last of those.
    void closeFiles();

    /// Adds the counts and notes to the result, and completes the report with it.
    void conclude (const BounceJob&, BounceResult&) const;

private:
    bool receivesBroadcast() const noexcept;
    void sayWhatWasFound (BounceResult&) const;
    void sayWhatWasTakenOff (BounceResult&) const;
    void writeSummary (const BounceJob&, const BounceResult&) const;

    const BouncePlan& plan;
    const PendingFile* pendingReport;
    std::unique_ptr<BinaryFile> report, labels;
    std::map<std::string, std::int64_t> counts, damagedFrames;
    std::int64_t tooLong = 0, withdrawn = 0, lockedFrames = 0, pilotFrames = 0;
    double lowestLimiterGain = 1.0;
    RadioStatus radio;
    Reduction reduction;
};
} // namespace sincere
