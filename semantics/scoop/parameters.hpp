#pragma once

#include <map>
#include <string>

#include "rules/reader.hpp"

/// The `param`s of the shipped modules that list classes or features of the program.
namespace graft::scoop {

using Parameters = std::map<std::string, std::string>;

/// The same, with each such list spelt as the rules search it: `fork,Table/waiter` becomes ` FORK TABLE / WAITER /`.
Parameters spelt_for_rules(Parameters parameters);

/// Refuses a name that the program lacks, and a rule that is given nothing to watch: neither could ever match.
void check_names(const Parameters& parameters, const Reading& model, const HostGraph& program);

}  // namespace graft::scoop
