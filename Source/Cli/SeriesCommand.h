#pragma once

namespace CLI
{
class App;
}

namespace sincere
{
void addSeriesCommand (CLI::App&);
void addPapersCommand (CLI::App&);
} // namespace sincere
