#include "engine/flat/cells.hpp"

#include <algorithm>
#include <limits>
#include <map>

namespace graft::engine {
namespace {

/// What the start graph and the type graph say about one label on one type.
struct Column {
    const EdgeType* declared = nullptr;
    std::size_t edges = 0;
    Word example = nothing;
    bool has_several = false;
};

using Columns = std::map<TypeId, Column>;

std::optional<WordRange> values_of(const Column& column, const LabelFootprint& use, std::span<const TypeId> nodes) {
    const Sort* const sort = column.declared != nullptr ? std::get_if<Sort>(&column.declared->target) : nullptr;
    const auto is = [&](Sort wanted, Tag tag) {
        return sort != nullptr ? *sort == wanted : tag_of(column.example) == tag;
    };
    if (is(Sort::boolean, Tag::boolean)) {
        return WordRange::between(boolean_word(false), boolean_word(true));
    }
    if (is(Sort::integer, Tag::small_integer)) {
        IntegerRange range{std::numeric_limits<std::int32_t>::min(), std::numeric_limits<std::int32_t>::max()};
        if (column.declared != nullptr && column.declared->range) {
            const std::int64_t most = std::numeric_limits<std::uint32_t>::max();
            range = {std::clamp(column.declared->range->lower, -most, most),
                     std::clamp(column.declared->range->upper, -most, most)};
        }
        return WordRange::between(integer_word(range.lower), integer_word(range.upper));
    }
    const auto is_target = [&](TypeId type) { return use.targets.test(type); };
    const auto first = std::ranges::find_if(nodes, is_target);
    if (use.target_tags != tag_bit(Tag::node) || first == nodes.end()) {
        return {};
    }
    return WordRange::between(first - nodes.begin(),
                              nodes.rend() - std::find_if(nodes.rbegin(), nodes.rend(), is_target) - 1);
}

/// The cell that each node of a type gets for a label. Empty unless all the label's types can have one.
std::map<TypeId, Cell> cells_for(const Columns& columns, LabelId label, const Footprint& footprint,
                                 std::span<const TypeId> nodes) {
    const LabelFootprint& use = footprint.labels[label];
    std::map<TypeId, Cell> cells;
    for (const auto& [type, column] : columns) {
        const Multiplicity declared = column.declared != nullptr ? column.declared->outgoing : Multiplicity{};
        const std::optional<WordRange> values = values_of(column, use, nodes);
        if (!values || column.has_several || (use.is_added_alone && declared.upper != 1)) {
            return {};
        }
        const bool is_optional =
            column.edges < footprint.start_nodes[type] || (use.is_erased_alone && declared.lower == 0);
        cells[type] = {.values = *values,
                       .label = static_cast<std::uint16_t>(label),
                       .is_optional = is_optional,
                       .has_declared_range = column.declared != nullptr && column.declared->range};
    }
    return cells;
}

std::map<LabelId, Columns> survey(const Grammar& grammar, const Vocabulary& vocabulary, const Footprint& footprint,
                                  std::span<const TypeId> node_types, std::span<const SourcedEdge> edges,
                                  std::span<const LabelId> labels) {
    std::map<LabelId, Columns> columns;
    for (const LabelId label : labels) {
        const LabelFootprint& use = footprint.labels[label];
        for_each_member(use.sources & use.changed_on, [&](TypeId type) {
            if (footprint.start_nodes[type] != 0) {
                columns[label][type] = {};
            }
        });
    }
    for (const EdgeType& edge : grammar.types.edges) {
        const auto of_label = std::holds_alternative<Flag>(edge.target)
                                  ? columns.end()
                                  : columns.find(vocabulary.label(LabelKind::edge, edge.label));
        if (of_label != columns.end()) {
            for (auto& [type, column] : of_label->second) {
                column.declared =
                    vocabulary.subtypes(vocabulary.type(edge.source)).test(type) ? &edge : column.declared;
            }
        }
    }
    const SourcedEdge* last = nullptr;
    for (const SourcedEdge& edge : edges) {
        if (const auto of_label = columns.find(label_of(edge.edge)); of_label != columns.end()) {
            Column& column = of_label->second.at(node_types[edge.source]);
            ++column.edges;
            column.example = end_of(edge.edge);
            column.has_several |=
                last != nullptr && last->source == edge.source && label_of(last->edge) == label_of(edge.edge);
        }
        last = &edge;
    }
    return columns;
}

}  // namespace

Cells::Cells(const Grammar& grammar, const Vocabulary& vocabulary, const Footprint& footprint,
             std::span<const TypeId> node_types, std::span<const SourcedEdge> edges, std::span<const LabelId> labels)
    : columns_(vocabulary.label_count(), none) {
    std::vector<std::vector<Cell>> per_type(vocabulary.type_count());
    std::vector<std::uint32_t> columns_of(per_type.size());
    for (const auto& [label, columns] : survey(grammar, vocabulary, footprint, node_types, edges, labels)) {
        for (const auto& [type, cell] : cells_for(columns, label, footprint, node_types)) {
            if (per_type[type].empty()) {
                columns_of[type] = static_cast<std::uint32_t>(columns_.size());
                columns_.resize(columns_.size() + vocabulary.label_count(), none);
            }
            columns_[columns_of[type] + label] = static_cast<CellId>(per_type[type].size());
            per_type[type].push_back(cell);
        }
    }
    for (NodeId node = 0; node < node_types.size(); ++node) {
        rows_.push_back({static_cast<CellId>(cells_.size()), columns_of[node_types[node]]});
        for (Cell cell : per_type[node_types[node]]) {
            cell.node = node;
            cell.rest = cell.values.contains(integer_word(0)) ? integer_word(0) : cell.values.lowest;
            cell.rest = cell.is_optional ? nothing : cell.rest;
            cells_.push_back(cell);
        }
    }
    rows_.push_back({static_cast<CellId>(cells_.size())});
    for (const auto& [source, edge] : edges) {
        if (const CellId cell = at(source, label_of(edge)); cell != none) {
            cells_[cell].start = end_of(edge);
        }
    }
}

}  // namespace graft::engine
