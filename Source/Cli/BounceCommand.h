#pragma once

#include <string>
#include <vector>

namespace CLI
{
class App;
}

namespace sincere
{
void addBounceCommand (CLI::App&);
void addInspectCommand (CLI::App&);

/// Settles two things in a bounce's words that a parser cannot: whether the word after a switch is its value or
/// a file, and whether a word that starts with a dash is a file.
std::vector<std::string> withUnambiguousBounceWords (const std::vector<std::string>& words);
} // namespace sincere
