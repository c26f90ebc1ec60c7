#include "engine/canon/canoniser.hpp"

#include <numeric>

namespace graft::engine {

Canoniser::Canoniser(const GroupTable& group, const WorkGraph& graph, Codec& codec, const Optimisations& optimisations,
                     Watchdog& watchdog)
    : group_(group),
      graph_(graph),
      codec_(codec),
      labeller_(graph.layout().labels.size(), optimisations.components, watchdog) {}

std::string_view Canoniser::key(const ControlState& control) {
    if (graph_.layout().is_flat) {
        return codec_.write_flat(control, best_);
    }
    find_mobile_nodes();
    const std::vector<Permutation>& elements = graph_.layout().group;
    if (elements.empty()) {
        return write(control, {}, best_);
    }
    std::optional<std::string_view> best;
    for (const std::uint32_t element : group_.least_elements(graph_, control, group_scratch_)) {
        const std::string_view image =
            write(control, {elements[element].data(), group_.inverse(element).data()}, candidate_);
        if (!best || image < *best) {
            best = image;
            best_element_ = element;
            best_.swap(candidate_);
        }
    }
    return *best;
}

std::string_view Canoniser::key(const ControlState& control, std::vector<NodeId>& origins) {
    const Layout& layout = graph_.layout();
    const std::string_view bytes = key(control);
    origins.resize(layout.fixed + mobile_.size());
    std::iota(origins.begin(), origins.begin() + layout.fixed, 0);
    if (!layout.group.empty()) {
        // The numbers at hand are those of the last element that was tried.
        write(control, {layout.group[best_element_].data(), group_.inverse(best_element_).data()}, candidate_);
        std::ranges::copy(group_.inverse(best_element_), origins.begin());
    }
    for (const NodeId node : mobile_) {
        origins[numbers_[node - layout.fixed]] = node;
    }
    return bytes;
}

const Generators& Canoniser::symmetries(const ControlState& control) {
    find_mobile_nodes();
    describe_mobile_nodes(control, nullptr);
    labeller_.label(true);
    return labeller_.generators();
}

void Canoniser::find_mobile_nodes() {
    const NodeId fixed = graph_.layout().fixed;
    vertex_of_.resize(std::max<std::size_t>(vertex_of_.size(), graph_.node_bound() - fixed));
    mobile_.clear();
    fixed_nodes_ = codec_.fixed_nodes_to_write();
    const auto add = [&](NodeId node) {
        if (node >= fixed && graph_.is_alive(node)) {
            vertex_of_[node - fixed] = static_cast<Vertex>(mobile_.size());
            mobile_.push_back(node);
        }
    };
    if (fixed - graph_.layout().permanent <= graph_.node_bound() - fixed) {
        graph_.for_each_mobile_node(add);
        return;
    }
    for (NodeId node = fixed; node < graph_.node_bound(); ++node) {
        add(node);
    }
}

/// The labeller sees only the free nodes. So a node's colour includes its attributes, its edges to and from fixed
/// nodes, and the control variables that hold it.
void Canoniser::describe_mobile_nodes(const ControlState& control, const NodeId* permanent_numbers) {
    const NodeId fixed = graph_.layout().fixed;
    const auto is_mobile = [&](Word word) { return is_node(word) && word >= fixed; };
    const auto number = [&](Word node) { return permanent_numbers == nullptr ? node : permanent_numbers[node]; };
    labeller_.reset(mobile_.size());
    for (Vertex vertex = 0; vertex < mobile_.size(); ++vertex) {
        const NodeId node = mobile_[vertex];
        std::uint64_t colour = scatter(scatter(graph_.type(node)) + graph_.bits(node));
        for (const Word edge : graph_.out(node)) {
            const Word end = end_of(edge);
            if (!is_mobile(end)) {
                colour += scatter(edge - end + (end < fixed ? number(end) : graph_.values().content(end)));
            } else if (end == node) {
                colour += scatter(edge - end + nothing);
            } else {
                labeller_.add_edge(vertex, label_of(edge), vertex_of_[end - fixed]);
            }
        }
        labeller_.add_colour(vertex, colour);
    }
    for (const NodeId node : fixed_nodes_) {
        for (const Word edge : graph_.out(node)) {
            if (is_mobile(end_of(edge))) {
                labeller_.add_colour(vertex_of_[end_of(edge) - fixed],
                                     scatter(edge_word(label_of(edge), make_word(Tag::label, number(node)))));
            }
        }
    }
    const std::span<const Word> stack = control.stack();
    for (std::size_t index = 0; index < stack.size(); ++index) {
        if (is_mobile(stack[index])) {
            labeller_.add_colour(vertex_of_[stack[index] - fixed], scatter(scatter(index)));
        }
    }
}

std::string_view Canoniser::write(const ControlState& control, Numbering numbering,
                                  std::vector<std::uint64_t>& buffer) {
    const NodeId fixed = graph_.layout().fixed;
    numbering.fixed_nodes = fixed_nodes_;
    numbering.mobile_nodes = mobile_;
    if (mobile_.size() > 1) {
        describe_mobile_nodes(control, numbering.permanent_numbers);
        const std::span<const Vertex> order = labeller_.label(false);
        ordered_.resize(order.size());
        std::ranges::transform(order, ordered_.begin(), [&](Vertex vertex) { return mobile_[vertex]; });
        numbering.mobile_nodes = ordered_;
        numbering.is_symmetric = labeller_.is_symmetric();
    }
    numbers_.resize(vertex_of_.size());
    for (NodeId index = 0; index < mobile_.size(); ++index) {
        numbers_[numbering.mobile_nodes[index] - fixed] = fixed + index;
    }
    numbering.mobile_numbers = numbers_.data();
    return codec_.write(control, numbering, buffer);
}

}  // namespace graft::engine
