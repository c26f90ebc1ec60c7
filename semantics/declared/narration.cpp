// The nodes of a program are named by their text and place, so a label already speaks in the program's terms. Here the
// place moves to a column of its own. Where rules rewrite terms, the name is out of date and the term is printed anew.

#include <re2/re2.h>

#include <algorithm>
#include <boost/algorithm/string/replace.hpp>

#include "engine/simulator.hpp"
#include "rules/model/traversal.hpp"
#include "semantics/declared/language.hpp"

namespace graft::declared {
namespace {

bool rewrites_terms(const Syntax& syntax, const Grammar& grammar) {
    const auto changes = [&](const Rule& rule, const Edge& edge) {
        return std::ranges::any_of(syntax.productions, [&](const Form& production) {
            bool is_shown = false;
            for_each_item(production.body, [&](const Item& item) {
                is_shown |= item.fills_node() && (!edge.label.is_plain() || item.field == edge.label.names.front());
            });
            return is_shown && syntax.hierarchy.overlap(rule.variables[edge.source].type, production.type);
        });
    };
    return std::ranges::any_of(grammar.rules, [&](const Rule& rule) {
        return any_level(rule.top, [&](const Level& level) {
            return !level.mergers.empty() ||
                   std::ranges::any_of(level.created_edges, [&](const Edge& edge) { return changes(rule, edge); });
        });
    });
}

/// Replaces the names of a match's nodes by their text.
class TermNamer {
public:
    /// The `text` may also mention nodes that no variable has bound, as `{s.condition}` does.
    TermNamer(const Syntax& syntax, const std::vector<Binding>& bindings, const std::vector<const HostGraph*>& graphs,
              const std::string& text) {
        for (const Binding& binding : bindings) {
            if (const auto* node = std::get_if<NodeName>(&binding.value)) {
                add(syntax, node->name, graphs);
            }
        }
        for (const HostGraph* graph : graphs) {
            for (const HostNode& node : graph->nodes) {
                if (is_made_up(node.name) && text.find(node.name) != std::string::npos) {
                    add(syntax, node.name, graphs);
                }
            }
        }
        static const RE2 place(R"(( \([^()]*:\d+:[\d/]+\)))");
        std::string found;
        for (re2::StringPiece rest(text); RE2::FindAndConsume(&rest, place, &found);) {
            add(syntax, found, {});
        }
        // `App#1` must not be found within `App#12`.
        std::ranges::stable_sort(terms_, std::greater{}, [](const Term& term) { return term.name.size(); });
    }

    /// That of the first node that the text mentions, or else of the first that the rule has bound.
    [[nodiscard]] std::string place(const std::string& text) const {
        const auto mention = [&](const Term& term) {
            return term.place.empty() ? std::string::npos : text.find(term.name);
        };
        const auto first = std::ranges::min_element(terms_, {}, mention);
        return first != terms_.end() && mention(*first) != std::string::npos ? first->place : first_place_;
    }

    [[nodiscard]] std::string rename(std::string text) const {
        for (const Term& term : terms_) {
            boost::replace_all(text, term.name, term.text);
        }
        return text;
    }

private:
    struct Term {
        std::string name;
        std::string text;
        std::string place;
    };

    /// Whether it is no name that the program has declared.
    static bool is_made_up(const std::string& name) {
        return name.ends_with(')') || name.find('#') != std::string::npos;
    }

    void add(const Syntax& syntax, const std::string& name, const std::vector<const HostGraph*>& graphs) {
        Term term{name, name};
        const std::size_t start = name.rfind(" (");
        const std::size_t column = name.rfind(':');
        if (start != std::string::npos && column != std::string::npos && start < column && name.ends_with(')')) {
            term.place = name.substr(start + 2, column - start - 2);
            term.text.resize(start);
        }
        for (const HostGraph* graph : graphs) {
            const auto node = std::ranges::find(graph->nodes, name, &HostNode::name);
            if (node != graph->nodes.end()) {
                const std::optional<SyntaxTree> tree =
                    term_tree(syntax, *graph, static_cast<NodeIndex>(node - graph->nodes.begin()));
                term.text = tree ? print_phrase(syntax, *tree) : term.text;
                break;
            }
        }
        first_place_ = first_place_.empty() ? term.place : first_place_;
        terms_.push_back(std::move(term));
    }

    std::vector<Term> terms_;
    std::string first_place_;
};

}  // namespace

Narration Language::narrate(const Grammar& grammar, const Finding& finding) const {
    std::optional<Simulator> replay;
    if (rewrites_terms(syntax, grammar)) {
        replay.emplace(Machine(grammar)).restart(finding.trace.initial);
    }
    Narration narration;
    HostGraph after = replay ? replay->graph() : HostGraph{};
    std::size_t number = 0;
    for (const Step& step : finding.trace.steps) {
        const HostGraph before = std::move(after);
        after = replay ? (replay->take(step.choice), replay->graph()) : HostGraph{};
        std::vector<Binding> bindings;
        std::string labels = step.label;
        for (const Application& application : step.applications) {
            labels += '\n' + application.label;
            std::ranges::copy(application.bindings, std::back_inserter(bindings));
        }
        const TermNamer namer(syntax, bindings, {&before, &after}, labels);
        const std::size_t first = narration.lines.size();
        add_lines(step, ++number, narration.lines);
        for (TraceLine& line : std::span(narration.lines).subspan(first)) {
            // A line that tells one rule of a recipe has that rule's place.
            const auto own = std::ranges::find(step.applications, line.what, &Application::label);
            const std::string place =
                (own == step.applications.end() ? namer : TermNamer(syntax, own->bindings, {}, line.what))
                    .place(line.what);
            line = {line.step, namer.rename(line.who), place, namer.rename(line.what)};
        }
    }
    const TermNamer namer(syntax, finding.match.bindings, {&after}, finding.match.label);
    if (finding.match.label != finding.rule) {
        narration.explanation = namer.rename(finding.match.label);
        narration.place = namer.place(finding.match.label);
        // The phrase that the message mentions has lost its place, and a message has no column for that.
        const std::string mention = "(" + narration.place + ":";
        if (finding.match.label.find(mention) != std::string::npos &&
            narration.explanation.find(mention) == std::string::npos) {
            narration.explanation += " (" + narration.place + ")";
        }
    }
    if (finding.rule == "type" && finding.trace.steps.empty() &&
        narration.explanation.find("must have") != std::string::npos) {
        narration.explanation +=
            "\nWhat no production reads, 'elaborate' must create with '+ x -f-> v'; ':=' only replaces a mandatory "
            "field.";
    }
    for (Binding binding : finding.match.bindings) {
        if (auto* node = std::get_if<NodeName>(&binding.value)) {
            node->name = namer.rename(node->name);
        }
        narration.bindings.push_back(std::move(binding));
    }
    return narration;
}

}  // namespace graft::declared
