#pragma once

#include <map>
#include <string>

#include "base/source.hpp"

namespace graft::groove {

struct Property {
    std::string value;
    Place place;
};

using PropertyMap = std::map<std::string, Property, std::less<>>;

/// Reads the format of Java's `Properties`. Any line is a key with a value, and a later one replaces an earlier.
PropertyMap parse_property_file(const SourceFile& file);

}  // namespace graft::groove
