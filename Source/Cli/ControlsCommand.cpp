#include "Cli/ControlsCommand.h"

#include "Bounce/BounceJob.h"
#include "Files/Text.h"

namespace sincere
{
std::string commandLineValues (const Control& control)
{
    return control.describeValues() + (control.id == "noise" ? ", or a level in dBFS" : "");
}

std::string controlsAsMarkdown()
{
    std::string table = "| Option | Name | Values | Default | Meaning |\n|---|---|---|---|---|\n";
    for (const auto& control : allControls())
        table += textOf ("| `--", control.id, "` | ", control.name, " | ", commandLineValues (control), " | ",
                         control.toText (control.get (BounceJob().settings)), " | ", control.help, " |\n");
    return table;
}
} // namespace sincere
