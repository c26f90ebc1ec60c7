#include "semantics/pi/start_graph.hpp"

#include <fmt/format.h>

#include <array>

#include "base/diagnostics.hpp"
#include "semantics/pi/text/term_text.hpp"

namespace graft::pi {
namespace {

constexpr std::size_t most_threads_at_once = 10'000;
constexpr std::size_t most_graph_edges = 3'000'000;

/// What a term comes to before any step, with its calls inlined and the spare copies of its replications.
class Extents {
public:
    struct Extent {
        std::size_t threads = 0;  ///< A call counts as one too, so that this bounds the work of inlining.
        std::size_t names = 0;
        bool has_input = false;
        bool has_output = false;

        [[nodiscard]] std::size_t copies() const { return has_input && has_output ? 2 : 1; }
    };

    explicit Extents(const Program& program) : program_(program), known_(program.terms.size()) {}

    /// Throws `InputError` if it is too large.
    Extent of(const Process& process, std::size_t depth = 0) {
        Extent all{.names = process.restricted.size()};
        for (const Part& part : process.parts) {
            const Extent one = depth < most_threads_at_once ? of(part.term, depth) : Extent{depth + 1};
            all = {all.threads + one.threads, all.names + one.names, all.has_input || one.has_input,
                   all.has_output || one.has_output};
            if (all.threads > most_threads_at_once || all.names > most_graph_edges) {
                throw InputError(program_.terms[part.term].place,
                                 fmt::format("a process is too large: its calls and replications unfold to more than "
                                             "{} components or {} uses of names",
                                             most_threads_at_once, most_graph_edges));
            }
        }
        return all;
    }

private:
    Extent of(TermId id, std::size_t depth) {
        const Term& term = program_.terms[id];
        Extent& extent = known_[id];
        if (extent.threads != 0) {
            return extent;
        }
        if (term.kind == Term::Kind::call) {
            extent = of(program_.agents.at(term.agent).body, depth + 1);
        } else if (term.kind == Term::Kind::replication) {
            extent = of(term.body, depth + 1);
            extent.threads *= extent.copies();
            extent.names *= extent.copies();
        }
        for (const Branch& branch : term.branches) {
            extent.has_input |= branch.kind == Branch::Kind::input;
            extent.has_output |= branch.kind == Branch::Kind::output;
        }
        ++extent.threads;
        extent.names += term.arity;
        return extent;
    }

    const Program& program_;
    std::vector<Extent> known_;
};

class GraphBuilder {
public:
    /// With `spells_names`, the free names are told apart.
    GraphBuilder(const Program& program, bool spells_names)
        : program_(program), extents_(program), spells_names_(spells_names), spellings_(program.spellings) {
        for (const auto& [name, agent] : program.agents) {
            if (const std::optional<Part> part = sole_part(program, agent)) {
                agents_[part->term].push_back(name);
            }
        }
    }

    void add_side(const Process& subject, const std::string& title) {
        const NodeIndex side = graph_.add_node("Side", "the " + title);
        graph_.add_attribute(side, "title", title);
        const Process process = inlined(subject, spellings_);
        for (const Slot slot : process.restricted) {
            names_[slot] = graph_.add_node("Name", fmt::format("{}{}_{}", private_mark, spellings_[slot], slot));
            graph_.add_flag(names_[slot], "private");
        }
        for (const Part& part : process.parts) {
            const NodeIndex thread = graph_.add_node("Thread");
            graph_.add_edge(thread, "side", side);
            graph_.add_edge(thread, "at", term_node(part.term));
            for (Slot slot = 0; slot < part.arguments.size(); ++slot) {
                const NodeIndex binding = graph_.add_node("Binding");
                graph_.add_edge(thread, "binds", binding);
                graph_.add_edge(binding, "slot", slot_node(slot));
                graph_.add_edge(binding, "name", name_node(part.arguments[slot]));
            }
        }
    }

    HostGraph finish() && {
        while (!pending_.empty()) {
            const TermId term = pending_.back();
            pending_.pop_back();
            fill(terms_.at(term), term);
        }
        return std::move(graph_);
    }

private:
    Process inlined(const Process& process, std::vector<std::string>& slots) {
        const Extents::Extent extent = extents_.of(process);
        inlined_size_ += extent.threads + extent.names;
        if (!process.parts.empty() && std::max(graph_.edges.size(), inlined_size_) > most_graph_edges) {
            throw InputError(program_.terms[process.parts.front().term].place,
                             fmt::format("the agents are too large: their graph has over {} edges", most_graph_edges));
        }
        return program_.inlined(process, slots);
    }

    NodeIndex numbered_node(const char* type) {
        const NodeIndex node = graph_.add_node(type);
        graph_.add_attribute(node, "number", static_cast<std::int64_t>(node));
        return node;
    }

    /// The node that `known` has for the key, or else the one that `make` adds.
    template <class Key>
    static NodeIndex shared(std::map<Key, NodeIndex>& known, const Key& key, const auto& make) {
        const auto found = known.find(key);
        return found != known.end() ? found->second : known.emplace(key, make()).first->second;
    }

    NodeIndex name_node(Slot name) {
        return shared(names_, name, [&] {
            const NodeIndex node = graph_.add_node("Name", spellings_[name]);
            if (spells_names_) {
                graph_.add_attribute(node, "spelling", spellings_[name]);
                graph_.add_flag(node, "declared");
            }
            return node;
        });
    }

    NodeIndex slot_node(Slot slot) {
        return shared(slots_, slot, [&] {
            const NodeIndex node = graph_.add_node("Slot");
            graph_.add_attribute(node, "index", std::int64_t{slot});
            return node;
        });
    }

    NodeIndex pair_node(std::string_view type, const char* first_label, Slot first, const char* second_label,
                        Slot second) {
        return shared(pairs_, {type, first, second}, [&] {
            const NodeIndex node = graph_.add_node(std::string(type));
            graph_.add_edge(node, first_label, slot_node(first));
            graph_.add_edge(node, second_label, slot_node(second));
            return node;
        });
    }

    NodeIndex term_node(TermId term) {
        return shared(terms_, term, [&] {
            pending_.push_back(term);
            return numbered_node(program_.terms[term].kind == Term::Kind::sum ? "Sum" : "Replication");
        });
    }

    NodeIndex process_node(const Process& written, std::size_t arity, std::vector<std::string>& slots) {
        const Process process = inlined(written, slots);
        const NodeIndex node = numbered_node("Process");
        for (const Slot slot : process.restricted) {
            graph_.add_edge(node, "restricts", slot_node(slot));
        }
        for (const Part& part : process.parts) {
            const NodeIndex part_node = numbered_node("Part");
            graph_.add_edge(node, "runs", part_node);
            graph_.add_edge(part_node, "term", term_node(part.term));
            std::string spellings;  // Of the names that are bound on the way here.
            for (Slot slot = 0; slot < part.arguments.size(); ++slot) {
                const Slot from = part.arguments[slot];
                graph_.add_edge(part_node, "passes", pair_node("Argument", "from", from, "to", slot));
                spellings += from < arity ? "- " : slots[from] + ' ';
            }
            graph_.add_attribute(part_node, "spellings", spellings);
        }
        return node;
    }

    void fill(NodeIndex node, TermId id) {
        const Term& term = program_.terms[id];
        std::optional<TermText> text;
        for (const std::string& agent : agents_[id]) {
            graph_.add_attribute(node, "agent", agent);
            text = text ? text : text_as_call(program_, agent);
        }
        text = text ? text : text_of(program_, id);
        graph_.add_attribute(node, "text", text->text);
        graph_.add_attribute(node, "spellings", fmt::to_string(fmt::join(text->spellings, " ")));

        std::vector<std::string> slots = term.spellings;
        if (term.kind == Term::Kind::replication) {
            graph_.add_edge(node, "body", process_node(term.body, term.arity, slots));
            graph_.add_attribute(node, "copies", static_cast<std::int64_t>(extents_.of(term.body).copies()));
        }
        for (const Branch& branch : term.branches) {
            constexpr std::array types{"Tau", "Input", "Output"};
            const NodeIndex prefix = numbered_node(types.at(static_cast<std::size_t>(branch.kind)));
            graph_.add_edge(node, "offers", prefix);
            graph_.add_edge(prefix, "leaves", process_node(branch.then, term.arity, slots));
            if (branch.kind != Branch::Kind::tau) {
                graph_.add_edge(prefix, "channel", slot_node(branch.channel));
                graph_.add_edge(prefix, "object", slot_node(branch.object));
            }
            for (const NameTest& test : branch.tests) {
                graph_.add_edge(
                    prefix, "tests",
                    pair_node(test.is_match ? "Match" : "Mismatch", "left", test.left, "right", test.right));
            }
        }
    }

    const Program& program_;
    Extents extents_;
    bool spells_names_;
    std::vector<std::string> spellings_;
    HostGraph graph_;
    std::map<TermId, std::vector<std::string>> agents_;
    std::map<Slot, NodeIndex> names_;
    std::map<Slot, NodeIndex> slots_;
    std::map<TermId, NodeIndex> terms_;
    std::map<std::tuple<std::string_view, Slot, Slot>, NodeIndex> pairs_;
    std::vector<TermId> pending_;
    std::size_t inlined_size_ = 0;
};

}  // namespace

HostGraph agent_graph(const Program& program) {
    GraphBuilder builder(program, true);
    builder.add_side(program.subjects.at(0), "left");
    return std::move(builder).finish();
}

HostGraph game_graph(const Program& program) {
    GraphBuilder builder(program, false);
    builder.add_side(program.subjects.at(0), "left");
    builder.add_side(program.subjects.at(1), "right");
    return std::move(builder).finish();
}

}  // namespace graft::pi
