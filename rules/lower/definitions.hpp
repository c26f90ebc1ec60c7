#pragma once

#include <map>
#include <string>
#include <vector>

#include "rules/lower/reporter.hpp"
#include "rules/text/loader.hpp"

namespace graft::lower {

using text::Declaration;
using text::Term;

/// The declarations that are in force once plug-in points are filled and overrides have taken effect.
class Definitions {
public:
    /// Removes from `base` what the modules override.
    Definitions(std::vector<text::LoadedModule>& modules, Grammar& base, Reporter& reporter);

    /// In the order of the modules. An open point that nothing fills is among them, without a body.
    [[nodiscard]] std::vector<const Declaration*> all(Declaration::Kind kind) const;
    /// The open point of a `def`, or else its first case; null if there is none.
    [[nodiscard]] const Declaration* signature(const std::string& function) const;
    /// A param, enumeration, path, pattern or start graph; null if there is none.
    [[nodiscard]] const Declaration* find(Declaration::Kind kind, const std::string& name) const;
    [[nodiscard]] std::vector<std::string> names(Declaration::Kind kind) const;

private:
    /// What shares a name: procedures count as rules, and error rules stand apart.
    struct Key {
        Declaration::Kind kind = Declaration::Kind::rule;
        bool may_repeat = false;  ///< An error rule, or a case of a `def`.
        std::string name;

        auto operator<=>(const Key&) const = default;
    };
    struct Entry {
        const Declaration* point = nullptr;
        std::vector<const Declaration*> definitions;
        bool is_in_base = false;
        bool replaces_base = false;
    };

    static Key key_of(const Declaration& declaration);
    void enter_base(const Grammar& base);
    void remove_overridden(Grammar& base) const;
    void open(const Declaration& point);
    void define(Declaration& declaration);
    void replace(const Declaration& declaration, Entry& entry);
    void inherit_signature(Declaration& declaration, const Declaration& point);

    Reporter& reporter_;
    std::map<Key, Entry> entries_;
    std::vector<const Declaration*> in_order_;
};

}  // namespace graft::lower
