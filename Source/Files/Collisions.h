#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <vector>

namespace sincere
{
/// The files of one job, with its main input first. Empty names are passed over.
struct JobFiles
{
    std::vector<std::filesystem::path> read, written;
};

/// For each job, why it may not run, or nothing: one of its outputs is a file that any of the jobs reads, under
/// whatever name, or is written already by it or an earlier job.
std::vector<std::string> collisionsAmong (std::span<const JobFiles>);

/// Throws that cause, if there is one.
void requireNoCollision (const JobFiles&);
} // namespace sincere
