#pragma once

#include "Bounce/Inspection.h"

namespace sincere
{
struct InspectedFile
{
    std::string name;

    /// A file whose plot failed has both.
    std::optional<Inspection> inspection;
    std::string failure;
};

std::string inspectionAsText (const std::string& name, const Inspection&);
std::string inspectionsAsJson (const std::vector<InspectedFile>&);
} // namespace sincere
