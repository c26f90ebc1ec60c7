#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <map>
#include <optional>

#include "report/dot/dot.hpp"
#include "report/dot/picture.hpp"
#include "rules/model/traversal.hpp"
#include "rules/print/expressions.hpp"
#include "rules/print/layout.hpp"

namespace graft {
namespace {

/// The sign before a row, which also tells the inks apart in black and white.
std::string sign_of(Ink ink) {
    constexpr std::array signs{"", "− ", "+ ", "! ", ""};
    return signs.at(static_cast<std::size_t>(ink));
}

std::optional<VariableId> target_variable(const Edge& edge) {
    const bool is_variable = edge.target && edge.target->kind == Expression::Kind::variable;
    return is_variable ? std::optional(edge.target->variable) : std::nullopt;
}

bool share_field(const Edge& left, const Edge& right) {
    return left.source == right.source && left.label == right.label;
}

class RulePicture {
public:
    explicit RulePicture(const Rule& rule)
        : rule_(rule), variables_(rule.variables.size()), picture_(rule.name, caption(rule)) {
        for (VariableId id = 0; id < variables_.size(); ++id) {
            variables_[id].name = rule.variables[id].name;
            names_.claim(variables_[id].name);
        }
        for_each_head_variable(rule, [&](VariableId id) { ++variables_[id].mentions; });
        survey(rule.top);
    }

    std::string draw() && {
        frames_.emplace_back();
        draw_level(rule_.top, {});
        write_frame(0);
        for (const Arrow& arrow : arrows_) {
            picture_.arrow(arrow.source, arrow.target, arrow.label, arrow.ink);
        }
        return picture_.finish();
    }

private:
    struct Drawn {
        std::string name;
        std::optional<Picture::Box> box;
        std::size_t frame = 0;
        const Edge* read_by = nullptr;  ///< For a value without a name, which then reads as `node.label`.
        std::size_t mentions = 0;
    };

    /// A level that needs to be told apart from the one around it.
    struct Frame {
        std::string tag;
        Ink ink = Ink::quantifier;
        std::vector<Picture::Row> notes;
        std::vector<std::size_t> inner;
    };

    struct Site {
        std::size_t frame = 0;
        Ink ink = Ink::plain;
        bool needs_sign = true;  ///< Off within the frame of a negation, which says it once for all.
    };

    struct Arrow {
        VariableId source;
        VariableId target;
        std::string label;
        Ink ink;
    };

    static std::string caption(const Rule& rule) {
        constexpr std::array roles{"", "condition ", "forbidden ", "invariant ", "error "};
        print::Items parameters;
        for (const Parameter& parameter : rule.parameters) {
            const std::string& name = rule.variables[parameter.variable].name;
            parameters.push_back(name.empty() ? "_" : name);
        }
        return roles.at(static_cast<std::size_t>(rule.role)) + rule.name +
               (parameters.empty() ? "" : "(" + print::joined(parameters, ", ") + ")");
    }

    [[nodiscard]] bool is_node(VariableId id) const { return rule_.variables[id].kind == Variable::Kind::node; }

    void survey(const Level& level) {
        for_each_variable(level, [&](VariableId id) { ++variables_[id].mentions; });
        for (const Edge& edge : level.edges) {
            const std::optional<VariableId> value = target_variable(edge);
            if (!value || is_node(*value) || !edge.label.is_plain() || !variables_[*value].name.empty()) {
                continue;
            }
            // A second value of the same attribute needs a name of its own.
            const auto reads_it = [&](const Edge& other) { return &other != &edge && share_field(other, edge); };
            if (variables_[*value].read_by == nullptr && std::ranges::none_of(level.edges, reads_it)) {
                variables_[*value].read_by = &edge;
            }
        }
        for (const Level& child : level.children) {
            survey(child);
        }
    }

    /// Within the box of the node `home`, its own attributes go by their labels alone.
    std::string text_of(VariableId id, std::optional<VariableId> home = {}) {
        Drawn& variable = variables_[id];
        if (const Edge* edge = variable.read_by) {
            return (edge->source == home ? "" : text_of(edge->source) + '.') + edge->label.names.front();
        }
        if (variable.name.empty()) {
            const std::string& type = rule_.variables[id].type;
            variable.name = names_.after(type.empty() ? "x" : type);
        }
        return variable.name;
    }

    print::VariableText speller(std::optional<VariableId> home = {}) {
        return [this, home](VariableId id, bool) { return text_of(id, home); };
    }

    /// Says which level something belongs to, where its place in the picture does not.
    [[nodiscard]] std::string level_mark(const Site& site, VariableId source, VariableId target) const {
        const bool is_evident =
            site.frame == 0 || variables_[source].frame == site.frame || variables_[target].frame == site.frame;
        return is_evident ? "" : "  @" + frames_[site.frame].tag;
    }

    Picture::Box& box_of(VariableId id) {
        std::optional<Picture::Box>& box = variables_[id].box;
        if (!box) {  // A value at the end of a path.
            box.emplace().rows.push_back({text_of(id)});
        }
        return *box;
    }

    void add_node(VariableId id, const Site& site, Ink ink) {
        const Variable& variable = rule_.variables[id];
        variables_[id].frame = site.frame;
        variables_[id].box = {.type = (variable.exact_type ? "#" : "") + variable.type, .ink = ink};
    }

    void add_row(VariableId node, const Site& site, Ink ink, const std::string& text, bool is_italic = false) {
        const bool is_signed = ink != box_of(node).ink && (ink != Ink::forbidden || site.needs_sign);
        box_of(node).rows.push_back(
            {(is_signed ? sign_of(ink) : "") + text + level_mark(site, node, node), ink, is_italic});
    }

    void add_arrow(Arrow arrow, const Site& site) {
        arrow.label += level_mark(site, arrow.source, arrow.target);
        box_of(arrow.source);
        box_of(arrow.target);
        arrows_.push_back(std::move(arrow));
    }

    /// Whether the edge reads a value that needs no name.
    [[nodiscard]] bool is_reading(const Edge& edge) const {
        const std::optional<VariableId> value = target_variable(edge);
        return value && variables_[*value].read_by == &edge;
    }

    void draw_edge(const Edge& edge, const Site& site, Ink ink) {
        const std::string label = print::label_text(edge.label, speller());
        const std::optional<VariableId> target = target_variable(edge);
        if (!edge.target) {
            const bool is_flag = edge.label.kind == LabelKind::flag;
            add_row(edge.source, site, ink, is_flag ? label : ": " + label, is_flag);
        } else if (target && is_node(*target)) {
            add_arrow({edge.source, *target, label, ink}, site);
        } else if (!is_reading(edge)) {
            add_row(edge.source, site, ink, label + " = " + print::expression_text(*edge.target, speller(edge.source)));
        } else if (edge.erased || variables_[*target].mentions == 1) {
            add_row(edge.source, site, ink, label);
        }
    }

    void draw_edges(const Level& level, const Site& site) {
        const auto is_assignment = [&](const Edge& old, const Edge& fresh) {
            return old.erased && is_reading(old) && share_field(old, fresh) && fresh.target;
        };
        for (const Edge& edge : level.edges) {
            if (std::ranges::none_of(level.created_edges,
                                     [&](const Edge& fresh) { return is_assignment(edge, fresh); })) {
                draw_edge(edge, site, edge.erased ? Ink::erased : site.ink);
            }
        }
        for (const Expression& test : level.tests) {
            draw_test(test, site);
        }
        for (const Edge& edge : level.created_edges) {
            if (std::ranges::none_of(level.edges, [&](const Edge& old) { return is_assignment(old, edge); })) {
                draw_edge(edge, site, Ink::created);
                continue;
            }
            const std::string value = print::expression_text(*edge.target, speller(edge.source));
            box_of(edge.source)
                .rows.push_back({edge.label.names.front() + " := " + value + level_mark(site, edge.source, edge.source),
                                 Ink::created});
        }
    }

    /// A test goes into the box of the first node of its level whose attribute it reads.
    void draw_test(const Expression& test, const Site& site) {
        std::optional<VariableId> home;
        for_each_variable(test, [&](VariableId id) {
            const Edge* edge = variables_[id].read_by;
            if (!home && edge != nullptr && variables_[edge->source].frame == site.frame) {
                home = edge->source;
            }
        });
        const std::string text = print::expression_text(test, speller(home));
        if (home) {
            add_row(*home, site, site.ink, text);
        } else {
            frames_[site.frame].notes.push_back({text, site.ink});
        }
    }

    void draw_aggregate(const Aggregate& aggregate, const Site& site) {
        const std::map<Operator, const char*> folds{{Operator::add, "sum"},         {Operator::multiply, "product"},
                                                    {Operator::minimum, "min"},     {Operator::maximum, "max"},
                                                    {Operator::logical_and, "all"}, {Operator::logical_or, "any"}};
        const bool counts =
            aggregate.op == Operator::add && aggregate.operand == Expression::of_constant(std::int64_t{1});
        const std::string fold = counts ? "count"
                                        : fmt::format("{}({})", folds.at(aggregate.op),
                                                      print::expression_text(aggregate.operand, speller()));
        frames_[site.frame].notes.push_back({text_of(aggregate.result) + " = " + fold, Ink::quantifier});
    }

    void draw_level(const Level& level, const Site& site) {
        for (const VariableId id : level.variables) {
            if (is_node(id)) {
                add_node(id, site, std::ranges::count(level.erased_nodes, id) != 0 ? Ink::erased : site.ink);
            }
        }
        for (const VariableId id : level.erased_nodes) {
            if (variables_[id].frame != site.frame) {
                frames_[site.frame].notes.push_back({sign_of(Ink::erased) + text_of(id), Ink::erased});
            }
        }
        for (const CreatedNode& node : level.created_nodes) {
            add_node(node.variable, site, Ink::created);
            if (node.type_variable) {
                box_of(node.variable).type = '?' + text_of(*node.type_variable);
            }
        }
        draw_edges(level, site);
        for (const PathEdge& path : level.paths) {
            add_arrow({path.source, path.target, print::path_text(path.path, speller()), site.ink}, site);
        }
        for (const Merger& merger : level.mergers) {
            add_arrow({merger.from, merger.into, "=", Ink::created}, site);
        }
        for (const Aggregate& aggregate : level.aggregates) {
            draw_aggregate(aggregate, site);
        }
        for (const Level& child : level.children) {
            const bool is_bare =
                level.quantifier != Quantifier::any_of && site.ink != Ink::forbidden && is_one_embargo(child);
            draw_level(child, is_bare ? Site{site.frame, Ink::forbidden} : add_frame(child, site));
        }
    }

    /// Whether red alone says what is forbidden: one edge, or one node with its edges.
    [[nodiscard]] bool is_one_embargo(const Level& level) const {
        if (level.quantifier != Quantifier::none || !level.children.empty() || !level.tests.empty()) {
            return false;
        }
        std::vector<VariableId> nodes = level.variables;
        std::erase_if(nodes, [&](VariableId id) { return !is_node(id); });
        if (nodes.size() != 1) {
            return nodes.empty() && level.edges.size() + level.paths.size() == 1;
        }
        const auto edge_meets = [&](const Edge& edge) {
            return edge.source == nodes[0] || target_variable(edge) == nodes[0];
        };
        const auto path_meets = [&](const PathEdge& path) {
            return path.source == nodes[0] || path.target == nodes[0];
        };
        return std::ranges::all_of(level.edges, edge_meets) && std::ranges::all_of(level.paths, path_meets);
    }

    Site add_frame(const Level& level, const Site& around) {
        constexpr std::array symbols{"∃", "∃?", "∀", "∀+", "not", "or"};
        const std::string symbol = symbols.at(static_cast<std::size_t>(level.quantifier));
        const std::size_t serial = ++frames_per_symbol_[symbol];
        const bool negates = level.quantifier == Quantifier::none;
        frames_[around.frame].inner.push_back(frames_.size());
        frames_.push_back(
            {serial == 1 ? symbol : fmt::format("{} {}", symbol, serial), negates ? Ink::forbidden : Ink::quantifier});
        return {frames_.size() - 1, negates ? Ink::forbidden : around.ink, false};
    }

    void write_frame(std::size_t number) {
        const Frame& frame = frames_[number];
        bool is_empty = frame.inner.empty();
        for (VariableId id = 0; id < variables_.size(); ++id) {
            Drawn& variable = variables_[id];
            if (variable.box && variable.frame == number) {
                variable.box->name = is_node(id) ? variable.name : "";
                picture_.box(id, *variable.box);
                is_empty = false;
            }
        }
        if (is_empty || !frame.notes.empty()) {  // Graphviz leaves out a frame with nothing in it.
            picture_.box(variables_.size() + number, {.rows = frame.notes, .has_frame = false});
        }
        for (const std::size_t inner : frame.inner) {
            picture_.open_group(frames_[inner].tag, frames_[inner].ink);
            write_frame(inner);
            picture_.close_group();
        }
    }

    const Rule& rule_;
    std::vector<Drawn> variables_;
    std::vector<Frame> frames_;
    std::vector<Arrow> arrows_;
    std::map<std::string, std::size_t> frames_per_symbol_;
    print::Names names_;
    Picture picture_;
};

}  // namespace

std::string write_dot(const Rule& rule) {
    return RulePicture(rule).draw();
}

}  // namespace graft
