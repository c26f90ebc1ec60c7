#include "engine/persist/version_1/key_format.hpp"

#include <algorithm>
#include <bit>
#include <numeric>

#include "engine/canon/labeller.hpp"
#include "engine/canon/static_group.hpp"

namespace graft::engine::version_1 {
namespace {

using Name = NameOrder::value_type;

/// Each name with the part of the grammar that first mentions it.
class Mentions {
public:
    explicit Mentions(const Grammar& grammar) {
        add(LabelKind::type, "");
        for (const NodeType& type : grammar.types.nodes) {
            ++part_;
            add(LabelKind::type, type.name);
        }
        for (const Rule& rule : grammar.rules) {
            ++part_;
            add(rule);
        }
        ++part_;
        std::ranges::for_each(grammar.types.edges, [&](const EdgeType& edge) { add_edge(edge); });
        ++part_;
        std::ranges::for_each(grammar.start.nodes, [&](const HostNode& node) { add(LabelKind::type, node.type); });
        std::ranges::for_each(grammar.start.edges, [&](const HostEdge& edge) { add_edge(edge); });
    }

    /// Within each part, `order` decides.
    NameOrder sorted(const NameOrder& order) {
        std::map<Name, std::size_t> ranks;
        std::ranges::for_each(order, [&](const Name& name) { ranks.emplace(name, ranks.size()); });
        std::ranges::stable_sort(names_, {}, [&](const Name& name) {
            return std::pair(parts_[name], ranks.contains(name) ? ranks[name] : ranks.size());
        });
        return names_;
    }

    [[nodiscard]] std::size_t part_of(const Name& name) const { return parts_.at(name); }

private:
    void add(LabelKind kind, const std::string& name) {
        if (parts_.emplace(Name(kind, name), part_).second) {
            names_.emplace_back(kind, name);
        }
    }
    void add_edge(const auto& edge) {
        add(std::holds_alternative<Flag>(edge.target) ? LabelKind::flag : LabelKind::edge, edge.label);
    }
    void add(const Path& path) {
        std::ranges::for_each(path.label.names, [&](const std::string& name) { add(path.label.kind, name); });
        std::ranges::for_each(path.operands, [&](const Path& operand) { add(operand); });
    }
    void add(const Rule& rule) {
        std::ranges::for_each(rule.variables, [&](const Variable& variable) { add(LabelKind::type, variable.type); });
        for_each_level(rule.top, [&](const Level& level) {
            for (const auto* edges : {&level.edges, &level.created_edges}) {
                std::ranges::for_each(*edges, [&](const Edge& edge) { add(Path{.label = edge.label}); });
            }
            std::ranges::for_each(level.paths, [&](const PathEdge& edge) { add(edge.path); });
        });
    }

    std::size_t part_ = 0;
    std::map<Name, std::size_t> parts_;
    NameOrder names_;
};

}  // namespace

KeyFormat::KeyFormat(const Program& program, const std::set<std::string>& without, const NameOrder& order)
    : program_(program), created_(program.vocabulary.type_count()), removed_(created_) {
    const Grammar& grammar = program.grammar;
    Mentions mentions(grammar);
    names = mentions.sorted(order);
    for (const auto& [kind, name] : names) {
        kind == LabelKind::type ? types_.push_back(program.vocabulary.type(name))
                                : labels_.push_back(program.vocabulary.label(kind, name));
    }
    uses.assign(program.vocabulary.label_count(), {created_, created_, created_, created_});
    for (const auto& [source, edge] : program.start.edges) {
        LabelUse& use = uses[label_of(edge)];
        use.sources.set(program.start.types[source]);
        use.only_loops &= end_of(edge) == source;
        (is_node(end_of(edge)) ? use.leads_to_nodes : use.leads_elsewhere) = true;
        if (is_node(end_of(edge))) {
            use.targets.set(program.start.types[end_of(edge)]);
        }
    }
    for (const Rule& rule : grammar.rules) {
        for_each_level(rule.top, [&](const Level& level) { add_use(level, rule); });
    }
    for (LabelUse& use : uses) {
        use.sources |= merges_ ? removed_ : use.sources;
    }
    choose_bits();

    std::vector<bool> is_permanent;
    for (const TypeId type : program.start.types) {
        is_permanent.push_back(!without.contains("static-part") && !created_.test(type) && !removed_.test(type));
    }
    split(is_permanent);
    if (grammar.settings.symmetry) {
        apply_symmetry(is_permanent, !without.contains("static-group"));
    }
    for (NodeId node = permanent; node < nodes.size(); ++node) {
        start_facts.push_back({nodes[node], Fact::type_label, program.start.types[nodes[node]], true});
        if (!grammar.settings.symmetry) {
            start_facts.push_back({nodes[node], Vocabulary::identity_label, integer_word(nodes[node]), true});
            uses[Vocabulary::identity_label].dynamic_sources.set(program.start.types[nodes[node]]);
        }
    }
    is_flat = !without.contains("cells") && (created_ | removed_).none() && permanent == nodes.size() && group_.empty();
    choose_node_fields();
    if (is_flat && grammar.settings.algebra != Algebra::point) {
        choose_cells();
    }
    std::sort(start_facts.begin(), start_facts.end());
    std::map<std::size_t, std::vector<std::size_t>> runs;
    for (std::size_t place = 0; place < names.size(); ++place) {
        const auto& [kind, name] = names[place];
        if (kind != LabelKind::type && uses[program.vocabulary.label(kind, name)].dynamic_sources.any()) {
            runs[mentions.part_of(names[place])].push_back(place);
        }
    }
    std::ranges::for_each(runs, [&](const auto& run) { guessed_runs.push_back(run.second); });
}

void KeyFormat::add_use(const Level& level, const Rule& rule) {
    const Vocabulary& vocabulary = program_.vocabulary;
    const auto matched_types = [&](VariableId variable) { return vocabulary.types_of(rule.variables[variable]); };
    const auto types_of = [&](VariableId variable) {
        TypeSet types = matched_types(variable);
        for_each_level(rule.top, [&](const Level& any) {
            if (const auto node = std::ranges::find(any.created_nodes, variable, &CreatedNode::variable);
                node != any.created_nodes.end()) {
                node->type_variable ? types.set() : types.reset().set(vocabulary.type(rule.variables[variable].type));
            }
        });
        return types;
    };
    const auto replaces = [](const Edge& created, const Edge& matched) {
        return matched.erased && matched.source == created.source && matched.label == created.label;
    };
    std::ranges::for_each(level.erased_nodes, [&](VariableId node) { removed_ |= matched_types(node); });
    std::ranges::for_each(level.created_nodes, [&](const CreatedNode& node) { created_ |= types_of(node.variable); });
    for (const Merger& merger : level.mergers) {
        removed_ |= matched_types(merger.from) | matched_types(merger.into);
        merges_ = true;
    }
    for (const Edge& edge : level.edges) {
        for (const Word word :
             edge.erased&& edge.label.kind != LabelKind::type ? vocabulary.words_of(edge.label) : std::vector<Word>()) {
            uses[label_in(word)].changed_on |= matched_types(edge.source);
            uses[label_in(word)].is_erased_alone |=
                std::ranges::none_of(level.created_edges, [&](const Edge& created) { return replaces(created, edge); });
        }
    }
    for (const Edge& edge : level.created_edges) {
        const bool to_node = edge.target && edge.target->kind == Expression::Kind::variable &&
                             rule.variables[edge.target->variable].kind == Variable::Kind::node;
        const TypeSet sources = types_of(edge.source);
        for (const Word word :
             vocabulary.words_of(edge.label.variable ? LabelPattern{edge.label.kind, {}, true, {}} : edge.label)) {
            LabelUse& use = uses[label_in(word)];
            use.changed_on |= sources;
            use.sources |= sources;
            use.targets |= to_node ? types_of(edge.target->variable) : use.targets;
            (to_node ? use.leads_to_nodes : use.leads_elsewhere) = true;
            use.only_loops &= to_node && edge.target->variable == edge.source;
        }
        for (const Word word : vocabulary.words_of(edge.label)) {
            uses[label_in(word)].is_added_alone |=
                std::ranges::none_of(level.edges, [&](const Edge& old) { return replaces(edge, old); });
        }
    }
}

void KeyFormat::choose_bits() {
    std::ranges::copy_if(labels_, std::back_inserter(bit_labels_), [&](LabelId label) {
        return uses[label].sources.any() && (program_.vocabulary.is_flag(label) || uses[label].only_loops);
    });
    std::ranges::stable_sort(bit_labels_, {}, [&](LabelId label) {
        return std::ranges::find_if(types_, [&](TypeId type) { return uses[label].changed_on.test(type); });
    });
    bit_labels_.resize(std::min<std::size_t>(bit_labels_.size(), 64));
    std::ranges::for_each(bit_labels_, [&](LabelId label) { uses[label].is_bit = true; });
}

void KeyFormat::split(const std::vector<bool>& is_permanent) {
    const StartGraph& start = program_.start;
    nodes.resize(start.types.size());
    std::iota(nodes.begin(), nodes.end(), 0U);
    permanent = static_cast<NodeId>(
        std::stable_partition(nodes.begin(), nodes.end(), [&](NodeId node) { return is_permanent[node]; }) -
        nodes.begin());
    for (LabelUse& use : uses) {
        use.dynamic_sources = use.sources & (use.changed_on | removed_);
    }
    static_edges_.clear();
    dynamic_edges_.clear();
    for (const SourcedEdge& edge : start.edges) {
        LabelUse& use = uses[label_of(edge.edge)];
        const Word end = end_of(edge.edge);
        const bool stays = is_permanent[edge.source] && (!is_node(end) || is_permanent[end]) &&
                           !use.changed_on.test(start.types[edge.source]);
        (stays ? static_edges_ : dynamic_edges_).push_back(edge);
        use.dynamic_sources[start.types[edge.source]] |= !stays;
    }
}

void KeyFormat::apply_symmetry(std::vector<bool> is_permanent, bool lists_group) {
    Watchdog unlimited({});
    Labeller labeller(uses.size(), true, unlimited);
    labeller.reset(nodes.size());
    for (NodeId node = 0; node < nodes.size(); ++node) {
        labeller.add_colour(node, scatter(is_permanent[node] ? scatter(program_.start.types[node]) : ~Word{node}));
    }
    for (const auto& [source, edge] : static_edges_) {
        if (is_node(end_of(edge)) && end_of(edge) != source) {
            labeller.add_edge(source, label_of(edge), node_of(edge));
        } else {
            labeller.add_colour(source, scatter(end_of(edge) == source ? edge_word(label_of(edge), nothing) : edge));
        }
    }
    labeller.label(true);
    const Generators& generators = labeller.generators();
    if (generators.size() != 0 && lists_group) {
        const std::size_t worthwhile = std::max<std::size_t>((created_ | removed_).any() ? 24 : 128, permanent);
        group_ = generated_group(generators, static_cast<NodeId>(nodes.size()),
                                 std::min<std::size_t>(worthwhile, (1U << 18U) / permanent));
    }
    for (std::size_t index = 0; group_.empty() && index < generators.size(); ++index) {
        std::ranges::for_each(generators[index], [&](Generators::Move move) { is_permanent[move.from] = false; });
    }
    split(is_permanent);
}

void KeyFormat::choose_node_fields() {
    const std::vector<TypeId>& start_types = program_.start.types;
    TypeSet with_edges(created_.size());
    TypeSet changed(created_.size());
    labels_.insert(labels_.begin(), Vocabulary::identity_label);
    for (const LabelId label : labels_) {
        changed |= uses[label].changed_on & uses[label].sources;
        if (!uses[label].is_bit && uses[label].dynamic_sources.any()) {
            with_edges |= uses[label].dynamic_sources;
            coded_labels.push_back(label);
        }
    }
    const auto span_of_bits = [&](const auto& is_needed) {
        const auto first = std::ranges::find_if(bit_labels_, is_needed);
        return std::vector(first,
                           std::max(first, std::find_if(bit_labels_.rbegin(), bit_labels_.rend(), is_needed).base()));
    };
    for (TypeId type = 0; type < created_.size(); ++type) {
        const auto is_possible = [&](LabelId label) { return uses[label].sources.test(type); };
        const auto can_change = [&](LabelId label) { return is_possible(label) && uses[label].changed_on.test(type); };
        permanent_fields.push_back({span_of_bits(can_change), with_edges.test(type)});
        mobile_fields.push_back({span_of_bits(is_possible), with_edges.test(type)});
    }
    TypeSet mobile = created_;
    std::for_each(nodes.begin() + permanent, nodes.end(), [&](NodeId node) { mobile.set(start_types[node]); });
    std::ranges::copy_if(types_, std::back_inserter(mobile_types), [&](TypeId type) { return mobile.test(type); });

    std::vector<bool> has_dynamic_edge(nodes.size());
    for (const auto& [source, edge] : dynamic_edges_) {
        has_dynamic_edge[source] = true;
        start_facts.push_back({source, label_of(edge), end_of(edge), true});
    }
    std::copy_if(nodes.begin(), nodes.begin() + permanent, std::back_inserter(changing_nodes), [&](NodeId node) {
        return changed.test(start_types[node]) || has_dynamic_edge[node] ||
               std::ranges::any_of(group_, [&](const auto& images) { return has_dynamic_edge[images[node]]; });
    });
}

void KeyFormat::choose_cells() {
    const std::vector<TypeId>& start_types = program_.start.types;
    TypeSet present(created_.size());
    std::ranges::for_each(start_types, [&](TypeId type) { present.set(type); });
    std::map<TypeId, std::vector<CellField>> per_type;
    for (const LabelId label : labels_) {
        if (uses[label].is_bit || program_.vocabulary.is_flag(label)) {
            continue;
        }
        std::map<TypeId, std::optional<CellField>> fields;
        for_each_member(uses[label].sources & uses[label].changed_on & present,
                        [&](TypeId type) { fields[type] = cell_for(label, type); });
        if (std::ranges::all_of(fields, [](const auto& field) { return field.second.has_value(); })) {
            std::ranges::for_each(fields, [&](const auto& field) { per_type[field.first].push_back(*field.second); });
        }
    }
    for (NodeId node = 0; node < start_types.size(); ++node) {
        for (const CellField& field : per_type[start_types[node]]) {
            cells.emplace_back(field).node = node;
        }
    }
}

std::optional<KeyFormat::CellField> KeyFormat::cell_for(LabelId label, TypeId type) const {
    const std::vector<TypeId>& start_types = program_.start.types;
    const Vocabulary& vocabulary = program_.vocabulary;
    const LabelUse& use = uses[label];
    EdgeType declared;
    for (const EdgeType& edge : program_.grammar.types.edges) {
        if (edge.label == vocabulary.label_name(label) && !std::holds_alternative<Flag>(edge.target) &&
            vocabulary.subtypes(vocabulary.type(edge.source)).test(type)) {
            declared = edge;
        }
    }
    std::set<NodeId> sources;
    Word example = nothing;
    for (const auto& [source, edge] : dynamic_edges_) {
        if (label_of(edge) == label && start_types[source] == type) {
            example = end_of(edge);
            if (!sources.insert(source).second) {
                return {};
            }
        }
    }
    if (use.is_added_alone && declared.outgoing.upper != 1) {
        return {};
    }
    const Sort* const sort = std::get_if<Sort>(&declared.target);
    const auto is = [&](Sort wanted, Tag tag) { return sort != nullptr ? *sort == wanted : tag_of(example) == tag; };
    const auto is_target = [&](TypeId other) { return use.targets.test(other); };
    Word lowest = boolean_word(false);
    Word highest = boolean_word(true);
    if (is(Sort::integer, Tag::small_integer)) {
        const IntegerRange range = declared.range.value_or(IntegerRange{INT32_MIN, INT32_MAX});
        lowest = integer_word(std::clamp<std::int64_t>(range.lower, -std::int64_t{UINT32_MAX}, UINT32_MAX));
        highest = integer_word(std::clamp<std::int64_t>(range.upper, -std::int64_t{UINT32_MAX}, UINT32_MAX));
    } else if (!is(Sort::boolean, Tag::boolean)) {
        lowest = static_cast<Word>(std::ranges::find_if(start_types, is_target) - start_types.begin());
        highest = static_cast<Word>(start_types.rend() -
                                    std::find_if(start_types.rbegin(), start_types.rend(), is_target) - 1);
        if (!use.only_nodes() || lowest == start_types.size()) {
            return {};
        }
    }
    CellField field{.label = label,
                    .is_signed = lowest < integer_word(0) && highest >= integer_word(0),
                    .is_optional = std::ssize(sources) < std::ranges::count(start_types, type) ||
                                   (use.is_erased_alone && declared.outgoing.lower == 0)};
    field.origin = field.is_signed ? integer_word(0) : lowest;
    const auto code_of = [&](Word value) {
        const auto distance = static_cast<std::int64_t>(value - field.origin);
        return static_cast<std::uint64_t>((!field.is_signed ? distance
                                           : distance > 0   ? 2 * distance - 1
                                                            : -2 * distance) +
                                          (field.is_optional ? 1 : 0));
    };
    field.width = static_cast<unsigned>(std::bit_width(code_of(lowest) | code_of(highest)));
    return field;
}

}  // namespace graft::engine::version_1

namespace graft {

NameOrder name_order(const Grammar& grammar) {
    return engine::version_1::Mentions(grammar).sorted({});
}

}  // namespace graft
