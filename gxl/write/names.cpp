#include "gxl/write/names.hpp"

#include <fmt/core.h>

#include <array>
#include <boost/algorithm/string/case_conv.hpp>
#include <boost/algorithm/string/join.hpp>
#include <functional>
#include <map>

#include "gxl/read/labels/text.hpp"
#include "gxl/write/notation.hpp"
#include "gxl/write/traversal.hpp"

namespace graft::gps_writer {
namespace {

constexpr std::array<std::string_view, 5> sort_keywords{"bool", "int", "real", "string", "user"};

bool is_keyword(std::string_view word) {
    static const std::set<std::string_view> keywords{
        "alap",   "any",   "atomic", "choice", "do",  "else",    "false",    "function", "halt", "if",
        "import", "node",  "or",     "other",  "out", "package", "recipe",   "self",     "star", "true",
        "try",    "until", "while",  "NaB",    "NaI", "NaR",     "priority", "NaS",      "NaU"};
    return keywords.contains(word) || holds(sort_keywords, word);
}

bool is_ascii_letter(char c) {
    return groove::is_letter(c) && static_cast<unsigned char>(c) < 0x80;
}

/// A word that the control language takes as a name. `also` may stand inside it.
std::string plain_word(std::string_view wish, char also = '_') {
    constexpr std::size_t longest = 200;  // It may become a file name.
    std::string word(wish.substr(0, longest));
    std::ranges::replace_if(
        word, [&](char c) { return !is_ascii_letter(c) && !is_decimal_digit(c) && c != also; }, '_');
    if (word.empty() || !is_ascii_letter(word.front())) {
        word.insert(0, "x");
    }
    return is_keyword(word) || word.ends_with('-') ? word + '_' : word;
}

/// `in_expression`: the name stands where GROOVE has no escape for it.
using LabelVisitor = std::function<void(LabelKind kind, std::string& name, bool in_expression)>;

void visit_patterns(Rule& rule, const std::function<void(LabelPattern&, bool in_path)>& visit) {
    for_each_level(rule.top, [&](Level& level) {
        for (auto* edges : {&level.edges, &level.created_edges}) {
            for (Edge& edge : *edges) {
                visit(edge.label, false);
            }
        }
        for (PathEdge& edge : level.paths) {
            for_each_subterm(edge.path, [&](Path& part) {
                if (part.kind == Path::Kind::label) {
                    visit(part.label, true);
                }
            });
        }
    });
}

template <typename Graph, typename Visit>
void visit_graph_labels(Graph& graph, const Visit& visit) {
    for (auto& node : graph.nodes) {
        if (!node.type.empty()) {
            visit(LabelKind::type, node.type, false);
        }
    }
    for (auto& edge : graph.edges) {
        visit(std::holds_alternative<Flag>(edge.target) ? LabelKind::flag : LabelKind::edge, edge.label, false);
    }
}

void visit_labels(Grammar& grammar, const LabelVisitor& visit) {
    const auto visit_type = [&](std::string& type) {
        if (!type.empty()) {
            visit(LabelKind::type, type, false);
        }
    };
    for (NodeType& type : grammar.types.nodes) {
        visit_type(type.name);
        std::ranges::for_each(type.supertypes, visit_type);
    }
    for (EdgeType& edge : grammar.types.edges) {
        visit_type(edge.source);
        visit(std::holds_alternative<Flag>(edge.target) ? LabelKind::flag : LabelKind::edge, edge.label, true);
        if (auto* target = std::get_if<std::string>(&edge.target)) {
            visit_type(*target);
        }
    }
    visit_graph_labels(grammar.start, visit);
    for (Rule& rule : grammar.rules) {
        for (Variable& variable : rule.variables) {
            visit_type(variable.type);
        }
        visit_patterns(rule, [&](LabelPattern& pattern, bool in_path) {
            for (std::string& name : pattern.names) {
                visit(pattern.kind, name, in_path || !pattern.is_plain());
            }
        });
    }
}

/// Such a wildcard would miss the flags that are written as types.
bool has_flag_wildcard(Grammar& grammar) {
    bool found = false;
    for (Rule& rule : grammar.rules) {
        visit_patterns(rule, [&](const LabelPattern& pattern, bool) {
            found = found || (pattern.kind == LabelKind::flag && !pattern.is_plain());
        });
    }
    return found;
}

bool is_spellable(LabelKind kind, std::string_view name, bool in_expression) {
    if (kind == LabelKind::edge && !in_expression) {
        return !name.empty() && !name.starts_with(type_prefix) && !name.starts_with("flag:") &&
               groove::trimmed(name) == name && fits_xml(name);
    }
    return groove::is_hyphenated_name(name) && !(kind == LabelKind::type && holds(sort_keywords, name));
}

bool is_type_flag(LabelKind kind, std::string_view name) {
    return kind == LabelKind::flag && name.starts_with(type_prefix) &&
           is_spellable(LabelKind::type, name.substr(type_prefix.size()), true);
}

const char* kind_noun(LabelKind kind) {
    return kind == LabelKind::edge ? "label" : kind == LabelKind::flag ? "flag" : "type";
}

/// Rules and procedures share their names, and rules also their folder.
class ActionNames {
public:
    static std::string spelling(const std::string& name, bool has_packages) {
        std::vector<std::string> words = has_packages ? groove::split(name, ".") : std::vector<std::string>{};
        if (words.empty()) {
            words = {name};
        }
        for (std::string& word : words) {
            word = plain_word(word, '-');
        }
        return boost::join(words, ".");
    }

    bool claim(const std::string& name) { return taken_.insert(boost::to_lower_copy(name)).second; }

    std::string claim_like(const std::string& wish) {
        std::string name = wish;
        while (!claim(name)) {
            name = fmt::format("{}_{}", wish, ++copies_[wish] + 1);
        }
        return name;
    }

private:
    std::set<std::string> taken_;
    std::map<std::string, std::size_t> copies_;
};

void rename_callees(Grammar& grammar, const std::map<std::string, std::string>& renamed) {
    const auto rename = [&](std::string& name) {
        if (const auto found = renamed.find(name); found != renamed.end()) {
            name = found->second;
        }
    };
    const auto rename_calls = [&](Procedure& procedure) {
        for_each_statement(procedure.body, [&](Statement& statement) { rename(statement.callee); });
    };
    std::ranges::for_each(grammar.procedures, rename_calls);
    if (grammar.main) {
        rename_calls(*grammar.main);
    }
}

}  // namespace

std::string Identifiers::fresh(std::string_view wish) {
    const std::string word = plain_word(wish);
    std::string name = word;
    while (!taken_.insert(name).second) {
        name = fmt::format("{}_{}", word, ++serial_);
    }
    return name;
}

void check_spellable(const HostGraph& graph) {
    visit_graph_labels(graph, [](LabelKind kind, const std::string& name, bool) {
        if (!is_spellable(kind, name, false) && !is_type_flag(kind, name)) {
            throw Inexpressible(fmt::format("the {} '{}'", kind_noun(kind), name));
        }
    });
}

void rename_labels(Grammar& grammar, std::vector<std::string>& warnings) {
    const bool flags_may_be_types = grammar.types.nodes.empty() && !has_flag_wildcard(grammar);
    std::array<Identifiers, 3> identifiers;
    std::map<std::pair<LabelKind, std::string>, std::string> renamed;
    visit_labels(grammar, [&](LabelKind kind, const std::string& name, bool in_expression) {
        identifiers[static_cast<std::size_t>(kind)].reserve(name);
        if (!is_spellable(kind, name, in_expression) && !(flags_may_be_types && is_type_flag(kind, name))) {
            renamed[{kind, name}];
        }
    });
    if (renamed.empty()) {
        return;
    }
    for (auto& [label, name] : renamed) {
        const auto kind = static_cast<std::size_t>(label.first);
        name = identifiers[kind].fresh(label.second);
        warnings.push_back(fmt::format("the {} '{}' is written as '{}'", kind_noun(label.first), label.second, name));
    }
    visit_labels(grammar, [&](LabelKind kind, std::string& name, bool) {
        if (const auto found = renamed.find({kind, name}); found != renamed.end()) {
            name = found->second;
        }
    });
}

void rename_actions(Grammar& grammar, std::vector<std::string>& warnings) {
    struct Misfit {
        std::string* name;
        std::string spelling;
        bool is_callable;
    };
    ActionNames names;
    std::vector<Misfit> misfits;
    const auto consider = [&](std::string& name, bool is_rule, bool is_callable) {
        std::string spelling = ActionNames::spelling(name, is_rule);
        if (spelling != name || !names.claim(name)) {
            misfits.push_back({&name, std::move(spelling), is_callable});
        }
    };
    for (Procedure& procedure : grammar.procedures) {
        consider(procedure.name, false, true);
    }
    for (Rule& rule : grammar.rules) {
        consider(rule.name, true, rule.role != Role::error);
    }

    std::map<std::string, std::string> renamed;
    for (const Misfit& misfit : misfits) {
        const std::string name = names.claim_like(misfit.spelling);
        warnings.push_back(fmt::format("'{}' is written as '{}'", *misfit.name, name));
        if (misfit.is_callable) {
            renamed[*misfit.name] = name;
        }
        *misfit.name = name;
    }
    rename_callees(grammar, renamed);
}

std::string fresh_type_name(const TypeGraph& types, std::string_view wish) {
    Identifiers names;
    for (const NodeType& type : types.nodes) {
        names.reserve(type.name);
    }
    return names.fresh(wish);
}

std::string fresh_action_name(const Grammar& grammar, std::string_view wish) {
    ActionNames names;
    for (const Rule& rule : grammar.rules) {
        names.claim(rule.name);
    }
    for (const Procedure& procedure : grammar.procedures) {
        names.claim(procedure.name);
    }
    return names.claim_like(std::string(wish));
}

}  // namespace graft::gps_writer
