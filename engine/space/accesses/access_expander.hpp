#pragma once

#include "engine/state_space.hpp"

namespace graft::engine {

/// The expander for `Detail::accesses`. It lists each state's steps and `Accesses`, and no errors. It and its
/// `expand` throw `Untraceable`.
std::unique_ptr<Expander> access_expander(const Machine& machine, const Preserved& preserved, const Watchdog& watchdog);

}  // namespace graft::engine
