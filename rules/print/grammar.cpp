#include "rules/model/default_control.hpp"
#include "rules/operators.hpp"
#include "rules/print/layout.hpp"
#include "rules/print/print.hpp"
#include "rules/printer.hpp"
#include "rules/text/names.hpp"
#include "rules/text/words.hpp"

namespace graft {
namespace {

using print::Items;
using print::joined;

std::string bounds_text(const Multiplicity& bounds) {
    const std::string lower = std::to_string(bounds.lower);
    return "[" + lower +
           (bounds.upper == bounds.lower ? "" : ".." + (bounds.upper ? std::to_string(*bounds.upper) : "*")) + "]";
}

std::string multiplicity_text(const Multiplicity& bounds, bool is_flag) {
    if (bounds == (is_flag ? Multiplicity{} : Multiplicity{1, 1})) {
        return "";
    }
    if (bounds == Multiplicity{0, 1}) {
        return "?";
    }
    if (bounds.lower <= 1 && !bounds.upper) {
        return bounds.lower == 0 ? "*" : "+";
    }
    return bounds_text(bounds);
}

std::string field_text(const EdgeType& field) {
    std::string text = text::spell(field.label) + ": " + (field.is_abstract ? "abstract " : "") +
                       (field.is_containment ? "part " : "");
    if (const auto* type = std::get_if<std::string>(&field.target)) {
        text += text::spell(*type, text::NameUse::type);
    } else {
        text += std::holds_alternative<Sort>(field.target) ? name_of(std::get<Sort>(field.target)) : "flag";
    }
    if (field.range) {
        text += "(" + std::to_string(field.range->lower) + ".." + std::to_string(field.range->upper) + ")";
    }
    text += multiplicity_text(field.outgoing, std::holds_alternative<Flag>(field.target));
    return field.incoming == Multiplicity{} ? text : text + " in " + bounds_text(field.incoming);
}

Items type_declarations(const TypeGraph& types) {
    constexpr std::size_t widest_fields = 80;
    std::map<std::string_view, Items> fields;
    for (const EdgeType& field : types.edges) {
        fields[field.source].push_back(field_text(field));
    }
    Items declarations;
    for (const NodeType& type : types.nodes) {
        Items supertypes;
        for (const std::string& supertype : type.supertypes) {
            supertypes.push_back(text::spell(supertype, text::NameUse::type));
        }
        declarations.push_back(
            (type.is_abstract ? "abstract type " : "type ") + text::spell(type.name, text::NameUse::type) +
            (supertypes.empty() ? "" : ": " + joined(supertypes, ", ")) +
            (fields.contains(type.name) ? " " + print::braced(fields[type.name], ", ", widest_fields) : ""));
    }
    return declarations;
}

Items setting_declarations(const Settings& settings) {
    const auto all_of = [](const Settings& some) {
        Items lines;
        text::for_each_setting(some, [&](std::string_view name, const auto& member, const auto& words) {
            lines.push_back("setting " + std::string(name) + " = " + words.word(member));
        });
        return lines;
    };
    Items lines = all_of(settings);
    for (const std::string& usual : all_of({.reals = settings.strict ? Reals::exact : Reals::tolerant})) {
        std::erase(lines, usual);
    }
    return lines;
}

std::string module_declaration(const std::string& name) {
    Items parts(1);
    for (const char byte : name) {
        if (byte == '.') {
            parts.emplace_back();
        } else {
            parts.back() += byte;
        }
    }
    for (std::string& part : parts) {
        part = text::spell(part);
    }
    return name.empty() ? "" : "module " + joined(parts, ".");
}

}  // namespace

std::string print_grammar(const Grammar& grammar) {
    const print::Fields fields(grammar);
    Items types = type_declarations(grammar.types);
    for (const auto& [label, attribute] : fields.attributes()) {
        types.push_back("attribute " + text::spell(label) + ": " +
                        std::string(name_of(std::get<Sort>(attribute.target))));
    }
    Items sections{module_declaration(grammar.name), joined(setting_declarations(grammar.settings), "\n"),
                   joined(types, "\n")};
    for (const auto* rules : {&grammar.functions, &grammar.rules}) {
        for (const Rule& rule : *rules) {
            sections.push_back(print::rule_text(rule, fields));
        }
    }
    const Statement group = default_group(grammar);
    for (const Procedure& procedure : grammar.procedures) {
        sections.push_back(print::procedure_text(procedure, group));
    }
    Items mergeable;
    for (const std::string& name : grammar.mergeable) {
        mergeable.push_back(text::spell(name));
    }
    sections.push_back(mergeable.empty() ? "" : "merge " + joined(mergeable, ", "));
    sections.push_back(grammar.initial_recipe ? "initial " + text::spell(*grammar.initial_recipe) : "");
    sections.push_back(grammar.main ? print::main_text(*grammar.main, group) : "");
    sections.push_back(grammar.start.nodes.empty() ? "" : print::start_text(grammar.start));
    std::erase(sections, "");
    return joined(sections, "\n\n") + "\n";
}

}  // namespace graft
