#include "engine/space/maxima.hpp"

#include <limits>

namespace graft::engine {
namespace {

constexpr std::int64_t no_record = std::numeric_limits<std::int64_t>::min();

}  // namespace

Maxima::Maxima(const Program& program, const std::string& attribute)
    : program_(program),
      attribute_(attribute),
      records_(attribute.empty() || program.grammar.settings.symmetry ? 1 : program.layout.start_types.size() + 1) {
    std::ranges::fill(records_, no_record);
    for (LabelId label = Vocabulary::identity_label + 1; label < program.vocabulary.label_count(); ++label) {
        if (!attribute.empty() && program.vocabulary.label_name(label) == attribute &&
            !program.vocabulary.is_flag(label)) {
            label_ = label;
            types_ = program.layout.labels[label].static_sources | program.layout.labels[label].dynamic_sources;
        }
    }
}

std::size_t Maxima::record_of(const WorkGraph& graph, NodeId node) const {
    const NodeId permanent = program_.layout.permanent;
    std::size_t record = node < permanent ? node : records_.size();
    if (node >= permanent) {
        graph.any_edge(node, false, Vocabulary::identity_label, [&](Word edge) {
            record = permanent + static_cast<std::size_t>(integer_of(end_of(edge)));
            return true;
        });
    }
    return std::min(record, records_.size() - 1);
}

template <typename Visit>
bool Maxima::any_value(const Workspace& workspace, const Visit& visit) const {
    const WorkGraph& graph = workspace.graph;
    const Layout& layout = program_.layout;
    if (!label_) {
        return false;
    }
    const auto visit_edge = [&](NodeId node, Word end) {
        if (tag_of(end) == Tag::small_integer) {
            return visit(record_of(graph, node), integer_of(end));
        }
        const Value value = tag_of(end) == Tag::large_integer ? graph.values().value(end) : Value();
        return std::holds_alternative<std::int64_t>(value) &&
               visit(record_of(graph, node), std::get<std::int64_t>(value));
    };
    if (layout.labels[*label_].has_cells && layout.labels[*label_].static_sources.none() && graph.is_regular()) {
        return std::ranges::any_of(workspace.codec.loaded_cells(), [&](CellId cell) {
            return layout.cells[cell].label == *label_ && visit_edge(layout.cells[cell].node, graph.cell(cell));
        });
    }
    for (std::size_t type = types_.find_first(); type != TypeSet::npos; type = types_.find_next(type)) {
        for (const NodeId node : graph.nodes_of(static_cast<TypeId>(type))) {
            if (graph.any_edge(node, false, *label_, [&](Word edge) { return visit_edge(node, end_of(edge)); })) {
                return true;
            }
        }
    }
    return false;
}

bool Maxima::is_exceeded(const Workspace& workspace) const {
    return any_value(workspace, [&](std::size_t record, std::int64_t value) {
        return value > records_[record].load(std::memory_order_relaxed);
    });
}

std::optional<std::int64_t> Maxima::raise(const Workspace& workspace) {
    std::optional<std::int64_t> highest;
    any_value(workspace, [&](std::size_t record, std::int64_t value) {
        if (value > records_[record].load(std::memory_order_relaxed)) {
            records_[record].store(value, std::memory_order_relaxed);
            highest = std::max(highest.value_or(value), value);
        }
        return false;
    });
    return highest;
}

void Maxima::restore(const std::vector<std::int64_t>& records) {
    std::copy_n(records.begin(), std::min(records.size(), records_.size()), records_.begin());
}

Bounds Maxima::bounds() const {
    Bounds bounds{attribute_};
    std::map<NodeIndex, std::int64_t> by_node;
    for (std::size_t record = 0; record < records_.size(); ++record) {
        if (const std::int64_t value = records_[record]; value != no_record) {
            bounds.highest = std::max(bounds.highest.value_or(value), value);
            if (record + 1 < records_.size()) {
                by_node[program_.layout.start_index[record]] = value;
            }
        }
    }
    for (const auto& [node, value] : by_node) {
        bounds.nodes.emplace_back(program_.grammar.start.node(node).name, value);
    }
    return bounds;
}

}  // namespace graft::engine
