#pragma once

#include "rules/grammar.hpp"

namespace graft::gps_writer {

/// Makes `forbidden` rules of the constraints that GROOVE's type graphs lack, or would check at the wrong moment.
void constraints_to_rules(Grammar& grammar);

}  // namespace graft::gps_writer
