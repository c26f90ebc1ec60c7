#pragma once

#include <map>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "semantics/scoop/eiffel/syntax.hpp"

namespace graft::eiffel {

struct Class;

/// A feature as one class has it.
struct Feature {
    std::string name;
    std::set<std::string> aliases;
    const FeatureText* text = nullptr;
    const Class* written_in = nullptr;
    bool is_deferred = false;
    /// The first declarations, which identify it through every renaming; several if features were joined.
    std::vector<const Feature*> seeds;
    /// The parents' versions that `text` redeclares.
    std::vector<std::pair<const Class*, const Feature*>> precursors;
    /// All the declarations whose contracts hold, the earliest first.
    std::vector<const Feature*> declarations;

    [[nodiscard]] const Feature* seed() const { return seeds.front(); }
};

struct Class {
    const ClassText* text = nullptr;
    std::vector<const Class*> parents;
    std::vector<const Class*> ancestors;  ///< Itself first.
    std::set<const Class*> conforming;    ///< Those that it does not only inherit from through `inherit {NONE}`.
    std::map<std::string, Feature> features;
    std::map<const Feature*, const Feature*> by_seed;
    bool has_invariant = false;
    const Class* missing_ancestor = nullptr;  ///< Perhaps itself.
    /// Whether a compiler may know features of it that graft does not: those of a missing or a library class.
    bool is_abridged = false;

    [[nodiscard]] const std::string& name() const { return text->name.text; }
    [[nodiscard]] bool is(std::string_view library_class) const { return text->is_library && name() == library_class; }
    [[nodiscard]] bool descends_from(const Class& ancestor) const;
    [[nodiscard]] bool conforms_to(const Class& ancestor) const { return conforming.contains(&ancestor); }
    /// By name, or by an alias that takes `arguments` (any number if negative). Null if there is none.
    [[nodiscard]] const Feature* find(const std::string& name, int arguments = -1) const;
    /// Likewise, but throws `InputError`, or for an abridged class `Unsupported`.
    [[nodiscard]] const Feature& feature(const std::string& name, const Place& place, int arguments = -1) const;
    /// What a call of an ancestor's feature reaches.
    [[nodiscard]] const Feature& version_of(const Feature& inherited) const { return *by_seed.at(inherited.seed()); }
};

/// Fills in a class that has its text and its parents. Throws `InputError` if its features clash.
void gather_features(Class& heir);

/// Names that start with an underscore are the library's own.
template <typename Map>
void add_public_keys(const Map& map, std::vector<std::string>& keys) {
    for (const auto& [key, value] : map) {
        if (!key.starts_with('_')) {
            keys.push_back(key);
        }
    }
}

}  // namespace graft::eiffel
