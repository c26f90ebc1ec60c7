#pragma once

#include <string>
#include <vector>

#include "base/source.hpp"
#include "semantics/pi/program.hpp"

namespace graft::pi {

/// Reads and checks a PiET document, in which `WITH ...`, or the whole test, may be missing. Throws `InputError`.
///
/// Each of `subjects` is `left`, `right`, the name of an agent, or a process. If there are none, the subjects are the
/// processes of the test, or without a test the last agent.
Program read_program(const SourceFile& source, const std::vector<std::string>& subjects = {});

}  // namespace graft::pi
