#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "workbench/output/outputs.hpp"
#include "semantics/front_end/front_end.hpp"

namespace graft::cli {

/// Loads any input, under `semantics` as the user wrote it (`NAME+FILE...`, or empty), and keeps `outputs` off the
/// files that it reads. Throws `InputError`.
LoadedModel load_model(ModelRequest request, const std::string& semantics, Outputs& outputs);

/// A phrase for each kind of input.
std::vector<std::string_view> input_kinds();

/// The same error, with `file` wherever it names none.
InputError with_file(const InputError& error, const std::filesystem::path& file);

}  // namespace graft::cli
