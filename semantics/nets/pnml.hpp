#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "base/source.hpp"
#include "semantics/nets/net.hpp"

namespace graft::nets {

/// Reads the place/transition net with that id, or else the only net, of a PNML file (ISO/IEC 15909-2).
/// Throws `InputError`, also for anything that could change how the net fires and is not understood.
Net read_pnml(const SourceFile& file, const std::string& id = {});

/// A whole number from `least` to `most`, in decimal.
std::optional<std::int64_t> parse_count(std::string_view text, std::int64_t least, std::int64_t most);

}  // namespace graft::nets
