#include "Files/Collisions.h"

#include "Files/Audio/Capture.h"
#include "Files/Text.h"

#include <map>
#include <set>

namespace sincere
{
namespace
{
namespace fs = std::filesystem;

std::vector<fs::path> namedAmong (std::vector<fs::path> paths)
{
    std::erase (paths, fs::path {});
    return paths;
}

/// The same for every way to spell a path, whether or not the file exists.
fs::path resolvedPath (const fs::path& path)
{
    std::error_code error;
    const auto absolute = fs::absolute (path, error);
    const auto resolved = fs::weakly_canonical (absolute, error);
    return error ? absolute.lexically_normal() : resolved;
}

class FileSet
{
public:
    void insert (const fs::path& path)
    {
        if (names.insert (resolvedPath (path)).second)
            byStamp.emplace (stampOf (path), path);
    }

    /// Only the disk knows of hard links, and whether it ignores case.
    bool contains (const fs::path& path) const
    {
        std::error_code absent;
        const auto alike = byStamp.equal_range (stampOf (path));
        const auto isSame = [&] (const auto& entry) { return fs::equivalent (path, entry.second, absent); };
        return names.contains (resolvedPath (path))
               || (fs::exists (path, absent) && std::any_of (alike.first, alike.second, isSame));
    }

private:
    /// Shared by all the names of a file, so that a large batch need not compare every pair.
    using Stamp = std::pair<std::uintmax_t, fs::file_time_type>;

    static Stamp stampOf (const fs::path& path)
    {
        std::error_code absent;
        return { fs::file_size (path, absent), fs::last_write_time (path, absent) };
    }

    std::set<fs::path> names;
    std::multimap<Stamp, fs::path> byStamp;
};
} // namespace

std::vector<std::string> collisionsAmong (std::span<const JobFiles> jobs)
{
    FileSet inputs;
    for (const auto& job : jobs)
        for (const auto& path : namedAmong (job.read))
            for (const auto& file : filesOfRecording (isStandardStream (path) ? "/dev/stdin" : path))
                inputs.insert (file);

    std::vector<std::string> causes (jobs.size());
    std::map<std::string, std::size_t> writers;
    for (std::size_t index = 0; index < jobs.size(); ++index)
        for (const auto& path : namedAmong (jobs[index].written))
        {
            // Many disks ignore case, and cannot be asked about a file that is not there yet.
            const auto [writer, isFirst] =
                writers.emplace (isStandardStream (path) ? "-" : upperCased (pathText (resolvedPath (path))), index);
            if (! isStandardStream (path) && inputs.contains (path))
                causes[index] = pathText (path) + ": is an input, and an input is never replaced";
            else if (writer->second != index)
                causes[index] =
                    pathText (path) + ": is already the output for " + pathText (jobs[writer->second].read.front());
            else if (! isFirst)
                causes[index] = pathText (path) + ": is named for two outputs";
        }
    return causes;
}

void requireNoCollision (const JobFiles& job)
{
    if (const auto cause = collisionsAmong ({ &job, 1 }).front(); ! cause.empty())
        throw std::runtime_error (cause);
}
} // namespace sincere
