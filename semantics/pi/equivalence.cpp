#include "semantics/pi/equivalence.hpp"

#include <array>

namespace graft::pi {
namespace {

std::string name_of_input(Equivalence::Input input) {
    constexpr std::array names{"ground", "early", "late"};
    return names.at(static_cast<std::size_t>(input));
}

}  // namespace

std::string Equivalence::name() const {
    return (is_weak ? "weak-" : "strong-") + name_of_input(input) + (is_congruence ? "-congruence" : "");
}

std::vector<std::string> Equivalence::modules(bool with_shortcuts) const {
    std::vector<std::string> names{input == Input::ground ? "pi.game" : "pi.game." + name_of_input(input)};
    if (is_weak) {
        names.emplace_back("pi.game.weak");
    }
    if (is_congruence) {
        names.emplace_back("pi.game.congruence");
    }
    if (with_shortcuts) {
        names.emplace_back(input == Input::ground ? "pi.game.identity" : "pi.game.cancel");
    }
    return names;
}

std::vector<Equivalence> all_equivalences() {
    using Input = Equivalence::Input;
    std::vector<Equivalence> all;
    for (const bool is_weak : {false, true}) {
        all.insert(all.end(), {{is_weak, Input::ground, false},
                               {is_weak, Input::early, false},
                               {is_weak, Input::late, false},
                               {is_weak, Input::early, true},
                               {is_weak, Input::late, true}});
    }
    return all;
}

std::optional<Equivalence> equivalence_named(std::string_view name) {
    const bool is_weak = name.starts_with("weak-");
    if (is_weak || name.starts_with("strong-")) {
        name.remove_prefix(name.find('-') + 1);
    }
    if (name == "barbed-congruence" || name == "ground-congruence") {
        name = "early-congruence";
    }
    for (const Equivalence& equivalence : all_equivalences()) {
        if (equivalence.name() == (is_weak ? "weak-" : "strong-") + std::string(name)) {
            return equivalence;
        }
    }
    return {};
}

}  // namespace graft::pi
