#pragma once

#include "workbench/load/input_kind.hpp"

namespace graft {

/// Reads any input, and leaves it uncompiled. Throws `InputError`.
LoadedModel load_input(ModelRequest request);

/// The same error, with `file` wherever it names none.
InputError with_file(const InputError& error, const std::filesystem::path& file);

}  // namespace graft
