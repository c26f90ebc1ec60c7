#pragma once

#include <map>
#include <string>
#include <vector>

#include "rules/grammar.hpp"

namespace graft {

/// A graph as the text of a `.gst` or `.gxl` file in GROOVE's notation.
/// Throws `InputError` if the notation cannot hold one of its labels or values.
std::string write_gst(const HostGraph& graph, const std::string& name = "start");

/// The contents of a `.gps` folder.
struct GpsFolder {
    /// By path within the folder. A path may have subfolders, joined by `/`, and never leaves the folder.
    std::map<std::string, std::string> files;
    /// What was renamed, and where GROOVE will behave differently.
    std::vector<std::string> warnings;
};

/// The grammar in GROOVE's notation. Throws `InputError` naming each construct that GROOVE cannot express.
GpsFolder write_gps(const Grammar& grammar);

}  // namespace graft
