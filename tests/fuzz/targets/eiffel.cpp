#include <stdexcept>

#include "../target.hpp"
#include "rules/check.hpp"
#include "semantics/scoop/scoop.hpp"

namespace graft::fuzz {

const Target eiffel_target("eiffel", [](std::string_view bytes) {
    static const std::filesystem::path folder = as_folder("program", {});
    static const Grammar rules = scoop::read_model({.with = {"scoop.exceptions", "scoop.passive", "scoop.once",
                                                             "scoop.expanded", "scoop.runtime", "scoop.unsupported"}})
                                     .grammar;
    as_file("program/classes.e", bytes);
    if (const auto errors = check_graph(scoop::load_program(folder), rules.types); !errors.empty()) {
        throw std::logic_error(errors.front().message);
    }
});

}  // namespace graft::fuzz
