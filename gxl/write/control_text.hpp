#pragma once

#include <string>

#include "rules/model/control.hpp"

namespace graft::gps_writer {

/// In GROOVE's control language. The grammar must have been through `lower_control`. Both throw `Inexpressible`.
std::string procedure_text(const Procedure& procedure);
std::string main_text(const Procedure& main);

}  // namespace graft::gps_writer
