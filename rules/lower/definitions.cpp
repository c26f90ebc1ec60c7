#include "rules/lower/definitions.hpp"

#include <algorithm>
#include <unordered_set>

namespace graft::lower {
namespace {

bool is_definition(const Declaration& declaration) {
    using enum Declaration::Kind;
    const Declaration::Kind kind = declaration.kind;
    return kind == param || kind == path || kind == pattern || kind == rule || kind == procedure || kind == control ||
           kind == initial || kind == start || kind == function || kind == enumeration;
}

bool has_several_definitions(const Declaration& declaration) {
    return declaration.rule.role == Role::error || declaration.kind == Declaration::Kind::function;
}

std::string subject_of(const Declaration& declaration) {
    switch (declaration.kind) {
        case Declaration::Kind::control:
            return "the control program";
        case Declaration::Kind::initial:
            return "the initial recipe";
        default:
            return declaration.name.empty() ? "the start graph" : in_quotes(declaration.name);
    }
}

std::string file_and_line(const Declaration& declaration) {
    return *declaration.place.file + ":" + std::to_string(declaration.place.line);
}

/// A procedure's parameter is `in` unless it says otherwise; a rule's may go either way.
std::optional<Direction> direction_in(const Declaration& declaration, const text::ParameterSyntax& parameter) {
    return declaration.kind == Declaration::Kind::procedure ? parameter.direction.value_or(Direction::in)
                                                            : parameter.direction;
}

bool same_type(const text::TypeSyntax& left, const text::TypeSyntax& right) {
    return left.kind == right.kind && left.sort == right.sort && left.name == right.name;
}

/// The definitions that may be meant to fill a point under a misspelt name.
std::vector<std::string> unopened_names(const std::vector<Declaration*>& declarations, const Declaration& point) {
    std::vector<std::string> names;
    for (const Declaration* declaration : declarations) {
        if (!declaration->is_open && declaration->kind == point.kind && *declaration->place.file != *point.place.file) {
            names.push_back(declaration->name);
        }
    }
    return names;
}

}  // namespace

Definitions::Definitions(std::vector<text::LoadedModule>& modules, Grammar& base, Reporter& reporter)
    : reporter_(reporter) {
    enter_base(base);
    std::vector<Declaration*> declarations;
    for (text::LoadedModule& loaded : modules) {
        for (Declaration& declaration : loaded.syntax.declarations) {
            declarations.push_back(&declaration);
            if (declaration.is_open) {
                open(declaration);
            }
        }
    }
    for (Declaration* declaration : declarations) {
        if (is_definition(*declaration) && !declaration->is_open) {
            reporter.attempt([&] { define(*declaration); });
        }
    }
    std::unordered_set<const Declaration*> in_force;
    for (auto& [key, entry] : entries_) {
        if (entry.definitions.empty() && entry.point != nullptr && !entry.is_in_base) {
            entry.definitions.push_back(entry.point);
            if (!entry.point->has_body) {
                reporter.attempt([&, &name = key.name, &point = *entry.point] {
                    const std::string message = "no module fills the open point " + in_quotes(name) +
                                                "; import one that does, or give it to --semantics";
                    reporter.unknown(point.place, message, name, [&] { return unopened_names(declarations, point); });
                });
            }
        }
        in_force.insert(entry.definitions.begin(), entry.definitions.end());
    }
    std::ranges::copy_if(declarations, std::back_inserter(in_order_), [&](const Declaration* declaration) {
        return !is_definition(*declaration) || in_force.contains(declaration);
    });
    remove_overridden(base);
}

Definitions::Key Definitions::key_of(const Declaration& declaration) {
    return {declaration.kind == Declaration::Kind::procedure ? Declaration::Kind::rule : declaration.kind,
            has_several_definitions(declaration),
            declaration.kind == Declaration::Kind::initial ? "" : declaration.name};
}

void Definitions::enter_base(const Grammar& base) {
    for (const Rule& rule : base.rules) {
        entries_[{Declaration::Kind::rule, rule.role == Role::error, rule.name}].is_in_base = true;
    }
    for (const Procedure& procedure : base.procedures) {
        entries_[{Declaration::Kind::rule, false, procedure.name}].is_in_base = true;
    }
    entries_[{Declaration::Kind::control}].is_in_base = base.main.has_value();
    entries_[{Declaration::Kind::initial}].is_in_base = base.initial_recipe.has_value();
    entries_[{Declaration::Kind::start}].is_in_base = !base.start.nodes.empty();
}

void Definitions::remove_overridden(Grammar& base) const {
    std::erase_if(base.rules, [&](const Rule& rule) {
        return entries_.at({Declaration::Kind::rule, rule.role == Role::error, rule.name}).replaces_base;
    });
    std::erase_if(base.procedures, [&](const Procedure& procedure) {
        return entries_.at({Declaration::Kind::rule, false, procedure.name}).replaces_base;
    });
}

void Definitions::open(const Declaration& point) {
    Entry& entry = entries_[key_of(point)];
    if (entry.point != nullptr) {
        reporter_.error(point.place, subject_of(point) + " is already open, at " + file_and_line(*entry.point));
    } else {
        entry.point = &point;
    }
}

void Definitions::define(Declaration& declaration) {
    const Key key = key_of(declaration);
    Entry& entry = entries_[key];
    if (declaration.is_override) {
        replace(declaration, entry);
    } else if (!key.may_repeat && (entry.is_in_base || !entry.definitions.empty())) {
        const Declaration* earlier = entry.definitions.empty() ? nullptr : entry.definitions.back();
        const bool is_own = earlier != nullptr && earlier->place.file == declaration.place.file;
        reporter_.fail(declaration.place, subject_of(declaration) + " is already defined" +
                                              (earlier != nullptr ? ", at " + file_and_line(*earlier) : "") +
                                              (is_own ? "" : "; write 'override' to replace it"));
    }
    if (entry.point != nullptr && declaration.kind != Declaration::Kind::function) {
        inherit_signature(declaration, *entry.point);
    }
    entry.definitions.push_back(&declaration);
}

void Definitions::replace(const Declaration& declaration, Entry& entry) {
    if (entry.definitions.empty() && entry.point == nullptr && !entry.is_in_base) {
        reporter_.unknown(declaration.place, "there is nothing for " + subject_of(declaration) + " to override",
                          declaration.name, [&] { return names(key_of(declaration).kind); });
    }
    std::erase_if(entry.definitions,
                  [&](const Declaration* earlier) { return earlier->place.file != declaration.place.file; });
    if (!entry.definitions.empty() && !has_several_definitions(declaration)) {
        reporter_.fail(declaration.place, subject_of(declaration) + " is already defined in this module, at " +
                                              file_and_line(*entry.definitions.back()));
    }
    entry.replaces_base = true;
}

/// What the point says about a parameter need not be repeated, but must not be contradicted.
void Definitions::inherit_signature(Declaration& declaration, const Declaration& point) {
    const std::string origin = "the open point at " + file_and_line(point);
    if (declaration.parameters.size() != point.parameters.size()) {
        reporter_.excuse({&declaration.name, 1});
        reporter_.fail(declaration.place, subject_of(declaration) + " has " +
                                              std::to_string(declaration.parameters.size()) + " parameters, but " +
                                              origin + " has " + std::to_string(point.parameters.size()));
    }
    for (std::size_t index = 0; index < point.parameters.size(); ++index) {
        text::ParameterSyntax& own = declaration.parameters[index];
        const text::ParameterSyntax& wanted = point.parameters[index];
        const std::optional<Direction> direction = direction_in(point, wanted);
        if (own.type.kind == text::TypeSyntax::Kind::missing) {
            own.type = wanted.type;
        }
        if (!own.direction) {
            own.direction = direction;
        }
        if (direction && own.direction != direction) {
            reporter_.error(own.place, in_quotes(own.name) + " goes the other way in " + origin);
        } else if (wanted.type.kind != text::TypeSyntax::Kind::missing && !same_type(own.type, wanted.type)) {
            reporter_.error(own.place, in_quotes(own.name) + " has another type in " + origin);
        }
    }
}

std::vector<const Declaration*> Definitions::all(Declaration::Kind kind) const {
    std::vector<const Declaration*> found;
    std::ranges::copy_if(in_order_, std::back_inserter(found),
                         [&](const Declaration* declaration) { return declaration->kind == kind; });
    return found;
}

const Declaration* Definitions::find(Declaration::Kind kind, const std::string& name) const {
    const auto entry = entries_.find({kind, false, name});
    return entry == entries_.end() || entry->second.definitions.empty() ? nullptr : entry->second.definitions.back();
}

const Declaration* Definitions::signature(const std::string& function) const {
    const auto entry = entries_.find({Declaration::Kind::function, true, function});
    if (entry == entries_.end() || entry->second.definitions.empty()) {
        return nullptr;
    }
    return entry->second.point != nullptr ? entry->second.point : entry->second.definitions.front();
}

std::vector<std::string> Definitions::names(Declaration::Kind kind) const {
    std::vector<std::string> found;
    for (const auto& [key, entry] : entries_) {
        if (key.kind == kind && (entry.point != nullptr || entry.is_in_base || !entry.definitions.empty())) {
            found.push_back(key.name);
        }
    }
    return found;
}

}  // namespace graft::lower
