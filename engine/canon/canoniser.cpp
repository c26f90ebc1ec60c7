#include "engine/canon/canoniser.hpp"

#include <numeric>

namespace graft::engine {

Canoniser::Canoniser(const GroupTable& group, const WorkGraph& graph, Codec& codec, const Optimisations& optimisations,
                     Watchdog& watchdog)
    : group_(group),
      graph_(graph),
      codec_(codec),
      traversal_(graph),
      labeller_(graph.layout().labels.size(), optimisations.components, watchdog),
      labeller_of_8_(codec.format().small_label_bits.data()),
      labeller_of_16_(codec.format().small_label_bits.data()),
      labeller_of_32_(codec.format().small_label_bits.data()) {}

std::string_view Canoniser::key(const ControlState& control) {
    if (graph_.layout().is_flat) {
        return codec_.write_flat(control, best_);
    }
    if (codec_.group_vector()) {
        return codec_.group_vector()->write(control.summary().position);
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
    if (codec_.group_vector()) {
        std::ranges::copy(group_.inverse(codec_.group_vector()->last_element()), origins.begin());
    } else if (!layout.group.empty()) {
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
    label(control, nullptr, true);
    return *generators_;
}

std::span<const Vertex> Canoniser::label(const ControlState& control, const NodeId* permanent_numbers,
                                         bool find_generators) {
    const auto label_with = [&](auto& small) {
        describe_mobile_nodes(small, control, permanent_numbers);
        small_generators_.clear();
        generators_ = &small_generators_;
        const std::span<const Vertex> order = small.label(find_generators ? &small_generators_ : nullptr);
        is_symmetric_ = small.is_symmetric();
        return order;
    };
    std::span<const Vertex> order;
    if (const std::size_t size = mobile_.size(); size <= 32 && !codec_.format().small_label_bits.empty()) {
        order = size <= 8 ? label_with(labeller_of_8_)
                          : (size <= 16 ? label_with(labeller_of_16_) : label_with(labeller_of_32_));
    }
    if (order.empty()) {
        describe_mobile_nodes(labeller_, control, permanent_numbers);
        order = labeller_.label(find_generators);
        generators_ = &labeller_.generators();
        is_symmetric_ = labeller_.is_symmetric();
    }
    return order;
}

void Canoniser::find_mobile_nodes() {
    const NodeId fixed = graph_.layout().fixed;
    vertex_of_.resize(std::max<std::size_t>(vertex_of_.size(), graph_.node_bound() - fixed));
    fixed_nodes_ = codec_.fixed_nodes_to_write();
    mobile_room_.resize(vertex_of_.size());
    Vertex count = 0;
    const auto add = [&, vertex_of = vertex_of_.data(), nodes = mobile_room_.data()](NodeId node) {
        if (node >= fixed && graph_.is_alive(node)) {
            vertex_of[node - fixed] = count;
            nodes[count++] = node;
        }
    };
    if (fixed - graph_.layout().permanent <= graph_.node_bound() - fixed) {
        graph_.for_each_mobile_node(add);
    } else {
        for (NodeId node = fixed; node < graph_.node_bound(); ++node) {
            add(node);
        }
    }
    mobile_ = {mobile_room_.data(), count};
}

/// The labeller sees only the free nodes. So a node's colour includes its attributes, its edges to and from fixed
/// nodes, and the control variables that hold it.
template <typename AnyLabeller>
void Canoniser::describe_mobile_nodes(AnyLabeller& labeller, const ControlState& control,
                                      const NodeId* permanent_numbers) {
    const NodeId fixed = graph_.layout().fixed;
    const auto is_mobile = [&](Word word) { return is_node(word) && word >= fixed; };
    const auto number = [&](Word node) { return permanent_numbers == nullptr ? node : permanent_numbers[node]; };
    labeller.reset(mobile_.size());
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
                labeller.add_edge(vertex, label_of(edge), vertex_of_[end - fixed]);
            }
        }
        labeller.add_colour(vertex, colour);
    }
    for (const NodeId node : fixed_nodes_) {
        for (const Word edge : graph_.out(node)) {
            if (is_mobile(end_of(edge))) {
                labeller.add_colour(vertex_of_[end_of(edge) - fixed],
                                    scatter(edge_word(label_of(edge), make_word(Tag::label, number(node)))));
            }
        }
    }
    const std::span<const Word> stack = control.stack();
    for (std::size_t index = 0; index < stack.size(); ++index) {
        if (is_mobile(stack[index])) {
            labeller.add_colour(vertex_of_[stack[index] - fixed], scatter(scatter(index)));
        }
    }
}

std::string_view Canoniser::write(const ControlState& control, Numbering numbering,
                                  std::vector<std::uint64_t>& buffer) {
    const NodeId fixed = graph_.layout().fixed;
    numbering.fixed_nodes = fixed_nodes_;
    numbering.mobile_nodes = mobile_;
    std::span<const NodeId> traversed;
    if (codec_.format().has_shapes_for(mobile_.size())) {
        codec_.shapes().update(mobile_);
        traversed = traversal_.order(mobile_, codec_.shapes());
    }
    if (!traversed.empty()) {
        numbering.mobile_nodes = traversed;
        is_symmetric_ = false;
    } else if (mobile_.size() > 1) {
        const std::span<const Vertex> order = label(control, numbering.permanent_numbers, false);
        ordered_.resize(order.size());
        std::ranges::transform(order, ordered_.begin(), [&](Vertex vertex) { return mobile_[vertex]; });
        numbering.mobile_nodes = ordered_;
        numbering.is_symmetric = is_symmetric_;
    }
    numbers_.resize(vertex_of_.size());
    for (NodeId index = 0; index < mobile_.size(); ++index) {
        numbers_[numbering.mobile_nodes[index] - fixed] = fixed + index;
    }
    numbering.mobile_numbers = numbers_.data();
    return codec_.write(control, numbering, buffer);
}

}  // namespace graft::engine
