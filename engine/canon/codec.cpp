#include "engine/canon/codec.hpp"

#include <algorithm>
#include <cassert>
#include <utility>

#include "engine/canon/small_labeller.hpp"
#include "engine/canon/small_sort.hpp"
#include "engine/canon/word_codec.hpp"

namespace graft::engine {
namespace {

/// In a graph of so few nodes, several targets of one label are written as a bit for each node.
constexpr unsigned most_nodes_in_set = 32;

Format::NodeFormat node_format(std::uint64_t bits, bool has_edges) {
    const auto shift = static_cast<std::uint8_t>(bits == 0 ? 0 : std::countr_zero(bits));
    const auto width = static_cast<std::uint8_t>(std::bit_width(bits >> shift));
    return {shift, width, has_edges, width == 0 ? 0 : ~std::uint64_t{0} >> (64 - width)};
}

}  // namespace

Format::Format(const Layout& layout, const Footprint& footprint, const Automaton& automaton,
               const ValueTable& constants, const Optimisations& optimisations)
    : constants(constants), mobile_type_codes(layout.type_count), labels(layout.labels.size()), coded_labels(1) {
    TypeSet with_edges(layout.type_count);
    for (LabelId label = 0; label < labels.size(); ++label) {
        if (layout.labels[label].bit == 0 && layout.labels[label].dynamic_sources.any()) {
            with_edges |= layout.labels[label].dynamic_sources;
            labels[label] = {static_cast<std::uint32_t>(coded_labels.size()),
                             footprint.labels[label].target_tags == tag_bit(Tag::node)};
            coded_labels.push_back(label);
        }
    }
    const auto bits_at = [&](NodeId node) {
        std::uint64_t bits = 0;
        for (const LabelId label : layout.bit_labels) {
            const boost::dynamic_bitset<>& holders = footprint.labels[label].holders;
            bits |= holders.empty() || holders.test(static_cast<std::size_t>(layout.start_index[node]))
                        ? layout.labels[label].bit
                        : 0;
        }
        return bits;
    };
    for (const NodeId node : layout.changing_nodes) {
        const TypeId type = layout.start_types[node];
        permanent_formats.push_back(
            node_format(layout.is_flat ? 0 : layout.changing_bits[type] & layout.possible_bits[type] & bits_at(node),
                        with_edges.test(type)));
    }
    TypeSet mobile = footprint.created_types;
    for (std::size_t node = layout.permanent; node < layout.start_types.size(); ++node) {
        mobile.set(layout.start_types[node]);
    }
    for (TypeId type = 0; type < layout.type_count; ++type) {
        mobile_formats.push_back(node_format(layout.possible_bits[type], with_edges.test(type)));
        if (mobile.test(type)) {
            mobile_type_codes[type] = static_cast<std::uint32_t>(mobile_types.size());
            mobile_types.push_back(type);
        }
    }
    type_bits = bits_for(mobile_types.size());
    label_bits = bits_for(coded_labels.size());
    position_bits = bits_for(automaton.locations.size());
    site_bits = bits_for(automaton.sites.size());
    constant_bits = bits_for(constants.size());

    if (layout.is_flat) {
        vector.emplace(layout, position_bits);
    }
    has_shapes = optimisations.node_shapes && !layout.is_flat && !layout.is_sparse && layout.group.empty();
    fewest_shaped_nodes = optimisations.small_labeller ? 33 : 2;
    if (optimisations.small_labeller) {
        small_label_bits = assign_small_label_bits(layout, mobile);
    }
    std::vector<std::uint64_t> flags;
    std::ranges::transform(permanent_formats, std::back_inserter(flags),
                           [](const NodeFormat& format) { return format.mask << format.shift; });
    if (optimisations.cells) {
        group_vector = GroupVectorFormat::make(layout, footprint, automaton, flags);
    }
}

Codec::Codec(const Format& format, const Automaton& automaton, WorkGraph& graph)
    : format_(format), automaton_(automaton), graph_(graph), shapes_(format, graph) {
    if (format.vector) {
        vector_.emplace(*format.vector, graph);
    }
    if (format.group_vector) {
        group_vector_.emplace(*format.group_vector, graph);
    }
}

class Codec::Encoder {
public:
    Encoder(Codec& codec, const Numbering& numbering, std::vector<std::uint64_t>& buffer)
        : codec_(codec),
          format_(codec.format_),
          graph_(codec.graph_),
          numbering_(numbering),
          fixed_(graph_.layout().fixed),
          nodes_(static_cast<NodeId>(fixed_ + numbering.mobile_nodes.size())),
          node_bits_(bits_for(nodes_)),
          out_(buffer) {}

    std::string_view write(const ControlState& control) {
        out_.put(0, format_.has_tree_keys ? 1 : 0);
        if (!format_.mobile_types.empty()) {
            out_.put(numbering_.is_symmetric ? 1 : 0, 1);
            out_.put_number(numbering_.mobile_nodes.size());
        }
        const bool has_shapes = format_.has_shapes_for(numbering_.mobile_nodes.size());
        if (has_shapes) {
            out_ = codec_.shapes_.write(out_, numbering_.mobile_nodes, numbering_.mobile_numbers);
        }
        const std::span<const NodeId> spelt_out = has_shapes ? std::span<const NodeId>() : numbering_.mobile_nodes;
        for (const NodeId node : spelt_out) {
            out_.put(format_.mobile_type_codes[graph_.type(node)], format_.type_bits);
        }
        if (format_.vector) {
            const bool has_edges = write_flat_header();
            write_control(control);
            if (has_edges) {
                write_permanent_nodes();
            }
            return out_.finish();
        }
        graph_.layout().is_sparse ? write_changed_nodes() : write_permanent_nodes();
        for (const NodeId node : spelt_out) {
            write_node(node, format_.mobile_formats[graph_.type(node)]);
        }
        // The start position is written as zeros, and a reader takes what lies past the end for zeros.
        write_control(control);
        const std::string_view bytes = out_.finish();
        return bytes.size() > 1 && bytes.back() == 0 ? bytes.substr(0, bytes.size() - 1) : bytes;
    }

private:
    void write_permanent_nodes() {
        const Format::NodeFormat* format = format_.permanent_formats.data();
        for (const NodeId number : graph_.layout().changing_nodes) {
            write_node(numbering_.permanent_nodes == nullptr ? number : numbering_.permanent_nodes[number], *format++);
        }
    }

    /// Each comes with its distance from the one before, and a bit that says whether it is alive.
    void write_changed_nodes() {
        NodeId next = 0;
        for (const NodeId node : numbering_.fixed_nodes) {
            assert(node >= next && node < fixed_);
            out_.put_number(node + 1 - std::exchange(next, node + 1));
            out_.put(graph_.is_alive(node) ? 1 : 0, 1);
            if (graph_.is_alive(node)) {
                write_node(node, format_.mobile_formats[graph_.type(node)]);
            }
        }
        out_.put_number(0);
    }

    /// A clear bit, to tell this from a vector, and the cells that lack their value. False if no edges follow.
    bool write_flat_header() {
        out_.put(graph_.has_listed_edges() ? 2 : 0, 2);
        for (CellId cell = 0; !graph_.is_regular() && cell < graph_.layout().cells.all().size(); ++cell) {
            if (graph_.cell(cell) == nothing && !graph_.layout().cells[cell].is_optional) {
                out_.put_number(cell + 1);
            }
        }
        out_.put_number(0);
        return graph_.has_listed_edges();
    }

    [[nodiscard]] Word number_of(NodeId node) const {
        if (node < fixed_) {
            return numbering_.permanent_numbers == nullptr ? node : numbering_.permanent_numbers[node];
        }
        assert(graph_.is_alive(node));
        return numbering_.mobile_numbers[node - fixed_];
    }
    [[nodiscard]] Word renumbered(Word word) const { return is_node(word) ? number_of(node_of(word)) : word; }

    void write_control(const ControlState& control) {
        const Automaton& automaton = codec_.automaton_;
        const std::span<const Word> stack = control.stack();
        const auto write_variables = [&](PositionId position, std::size_t end) {
            const Location& location = automaton.locations[position];
            for (const VariableId variable : location.live) {
                write_word(renumbered(stack[end - location.variables + variable]));
            }
        };
        if (!automaton.sites.empty()) {
            out_.put_number(control.summary().calls);
            for (std::size_t index = 0; index < stack.size(); ++index) {
                if (is_call(stack[index])) {
                    const CallSite& site = automaton.sites[site_in(stack[index])];
                    out_.put(site_in(stack[index]), format_.site_bits);
                    write_variables(site.resume, index);
                    if (site.caller_variables == 0) {
                        out_.put_number(calls_in(stack[index]) - 1);
                    }
                }
            }
        }
        out_.put(control.summary().position ^ automaton.start, format_.position_bits);
        write_variables(control.summary().position, stack.size());
    }

    void write_node(NodeId node, const Format::NodeFormat& format) {
        out_.put(graph_.bits(node) >> format.shift & format.mask, format.width);
        if (!format.has_edges) {
            assert(graph_.out(node).empty());
            return;
        }
        const Edges edges = graph_.out(node);
        for (const Word *first = edges.data(), *const end = first + edges.size(); first != end;) {
            const LabelId id = label_of(*first);
            const Format::LabelFormat& label = format_.labels[id];
            assert(label.code != 0);  // The footprint foresaw this edge.
            const Word* last = first;
            if (label.only_nodes && nodes_ <= most_nodes_in_set) {
                std::uint64_t targets = 0;
                do {
                    targets |= std::uint64_t{1} << number_of(node_of(*last));
                } while (++last != end && label_of(*last) == id);
                const bool is_one = last == first + 1;
                const std::uint64_t field = is_one ? 2 * static_cast<Word>(std::countr_zero(targets)) : 2 * targets + 1;
                out_.put(field << format_.label_bits | label.code,
                         format_.label_bits + 1 + (is_one ? node_bits_ : nodes_));
            } else if (++last == end || label_of(*last) != id) {
                out_.put(label.code, format_.label_bits + 1);
                label.only_nodes ? out_.put(number_of(node_of(*first)), node_bits_)
                                 : write_word(renumbered(end_of(*first)));
            } else {
                last = std::find_if(last, end, [&](Word edge) { return label_of(edge) != id; });
                out_.put(label.code, format_.label_bits);
                write_targets({first, last}, label);
            }
            first = last;
        }
        out_.put(0, format_.label_bits);
    }

    void write_targets(Edges edges, const Format::LabelFormat& label) {
        if (label.only_nodes && node_bits_ <= 6) {
            std::uint64_t targets = 0;
            for (const Word edge : edges) {
                targets |= std::uint64_t{1} << renumbered(end_of(edge));
            }
            while (targets != 0) {
                const auto target = static_cast<Word>(std::countr_zero(targets));
                targets &= targets - 1;
                write_target(target, label, targets != 0);
            }
            return;
        }
        std::vector<Word>& targets = codec_.words_;
        targets.resize(edges.size());
        std::ranges::transform(edges, targets.begin(), [&](Word edge) { return renumbered(end_of(edge)); });
        sort_targets(targets, graph_.values());
        for (const Word& target : targets) {
            write_target(target, label, &target != &targets.back());
        }
    }

    void write_target(Word target, const Format::LabelFormat& label, bool more) {
        if (label.only_nodes) {
            out_.put(target << 1U | (more ? 1 : 0), node_bits_ + 1);
        } else {
            out_.put(more ? 1 : 0, 1);
            write_word(target);
        }
    }

    void write_word(Word word) { engine::write_word(out_, word, graph_.values(), {node_bits_, format_.constant_bits}); }

    Codec& codec_;
    const Format& format_;
    const WorkGraph& graph_;
    const Numbering numbering_;
    const NodeId fixed_;
    const NodeId nodes_;
    const unsigned node_bits_;
    BitWriter out_;
};

class Codec::Decoder {
public:
    Decoder(Codec& codec, std::string_view key)
        : automaton_(codec.automaton_), format_(codec.format_), graph_(codec.graph_), in_(key, codec.padded_) {}

    void read_flat(ControlState& control, StateVector& vector, std::string_view key) {
        vector.rewind();
        const bool has_edges = in_.get(2) != 0;
        std::vector<CellId> vacant;
        while (const std::uint64_t next = in_.get_number()) {
            vacant.push_back(static_cast<CellId>(next - 1));
        }
        node_bits_ = bits_for(graph_.node_bound());
        read_control(control);
        if (has_edges) {
            read_permanent_nodes();
        }
        vector.read(key.substr(in_.bytes_read()));
        for (const CellId cell : vacant) {
            graph_.load_cell(cell, nothing);
        }
    }

    bool read(ControlState& control, NodeShapes& shapes) {
        graph_.clear();
        in_.get(format_.has_tree_keys ? 1 : 0);
        const bool is_symmetric = !format_.mobile_types.empty() && in_.get(1) != 0;
        const std::size_t nodes = format_.mobile_types.empty() ? 0 : in_.get_number();
        if (format_.has_shapes_for(nodes)) {
            in_ = shapes.read(in_, nodes);
        }
        const NodeId first_spelt_out = graph_.node_bound();
        while (graph_.node_bound() < graph_.layout().permanent + nodes) {
            graph_.push_node(format_.mobile_types[in_.get(format_.type_bits)]);
        }
        node_bits_ = bits_for(graph_.node_bound());
        read_permanent_nodes();
        for (NodeId node = first_spelt_out; node < graph_.node_bound(); ++node) {
            read_node(node, format_.mobile_formats[graph_.type(node)]);
        }
        read_control(control);
        return is_symmetric;
    }

    /// Edits the base graph.
    bool read_sparse(ControlState& control, std::vector<Word>& edges) {
        in_.get(format_.has_tree_keys ? 1 : 0);
        bool is_symmetric = false;
        if (!format_.mobile_types.empty()) {
            is_symmetric = in_.get(1) != 0;
            for (std::uint64_t left = in_.get_number(); left != 0; --left) {
                graph_.add_node(format_.mobile_types[in_.get(format_.type_bits)]);
            }
        }
        node_bits_ = bits_for(graph_.node_bound());
        NodeId next = 0;
        for (std::uint64_t distance = in_.get_number(); distance != 0; distance = in_.get_number()) {
            next += static_cast<NodeId>(distance);
            assert(next <= graph_.layout().fixed);
            in_.get(1) != 0 ? replace_node(next - 1, edges) : graph_.remove_node(next - 1);
        }
        for (NodeId node = graph_.layout().fixed; node < graph_.node_bound(); ++node) {
            replace_node(node, edges);
        }
        read_control(control);
        return is_symmetric;
    }

private:
    void replace_node(NodeId node, std::vector<Word>& edges) {
        const Format::NodeFormat& format = format_.mobile_formats[graph_.type(node)];
        graph_.change_bits(node, in_.get(format.width) << format.shift);
        edges.clear();
        read_edges(format, [&](Word edge) { edges.push_back(edge); });
        if (std::ranges::equal(edges, graph_.out(node))) {
            return;
        }
        while (!graph_.out(node).empty()) {
            graph_.remove_edge(node, graph_.out(node).back());
        }
        for (const Word edge : edges) {
            graph_.add_edge(node, edge);
        }
    }

    void read_permanent_nodes() {
        const Format::NodeFormat* format = format_.permanent_formats.data();
        for (const NodeId node : graph_.layout().changing_nodes) {
            read_node(node, *format++);
        }
    }

    void read_control(ControlState& control) {
        const auto read_variables = [&](PositionId position) {
            const Location& location = automaton_.locations[position];
            const std::span<Word> variables = control.push_variables(location.variables);
            for (const VariableId variable : location.live) {
                variables[variable] = read_word();
            }
        };
        control.clear();
        for (std::uint64_t left = automaton_.sites.empty() ? 0 : in_.get_number(); left != 0;) {
            const auto site = static_cast<SiteId>(in_.get(format_.site_bits));
            read_variables(automaton_.sites[site].resume);
            const std::uint64_t count = automaton_.sites[site].caller_variables == 0 ? in_.get_number() + 1 : 1;
            assert(count <= left);
            control.push_call(site, static_cast<std::uint32_t>(count));
            left -= count;
        }
        control.set_position(static_cast<PositionId>(in_.get(format_.position_bits) ^ automaton_.start));
        read_variables(control.summary().position);
    }

    void read_node(NodeId node, const Format::NodeFormat& format) {
        graph_.set_bits(node, (graph_.bits(node) & ~(format.mask << format.shift)) | in_.get(format.width)
                                                                                         << format.shift);
        read_edges(format, [&](Word edge) { graph_.link(node, edge); });
    }

    void read_edges(const Format::NodeFormat& format, const auto& visit) {
        if (!format.has_edges) {
            return;
        }
        while (const std::uint64_t code = in_.get(format_.label_bits)) {
            const LabelId label = format_.coded_labels[code];
            const bool only_nodes = format_.labels[label].only_nodes;
            bool more = in_.get(1) != 0;
            if (only_nodes && graph_.node_bound() <= most_nodes_in_set) {
                const std::uint64_t field = in_.get(more ? graph_.node_bound() : node_bits_);
                for (std::uint64_t rest = more ? field : std::uint64_t{1} << field; rest != 0; rest &= rest - 1) {
                    visit(edge_word(label, static_cast<Word>(std::countr_zero(rest))));
                }
                continue;
            }
            for (;; more = in_.get(1) != 0) {
                visit(edge_word(label, only_nodes ? in_.get(node_bits_) : read_word()));
                if (!more) {
                    break;
                }
            }
        }
    }

    Word read_word() { return engine::read_word(in_, graph_.values(), {node_bits_, format_.constant_bits}); }

    const Automaton& automaton_;
    const Format& format_;
    WorkGraph& graph_;
    BitReader in_;
    unsigned node_bits_ = 0;
};

// Flattened, so that the bit streams stay in registers.
[[gnu::flatten]] std::string_view Codec::write(const ControlState& control, const Numbering& numbering,
                                               std::vector<std::uint64_t>& buffer) {
    return Encoder(*this, numbering, buffer).write(control);
}

std::string_view Codec::write_flat(const ControlState& control, std::vector<std::uint64_t>& buffer) {
    const bool is_vector_enough = graph_.is_regular() && !graph_.has_listed_edges() && control.summary().calls == 0 &&
                                  control.location().live.empty();
    return vector_->write(control.summary().position, buffer, is_vector_enough ? 0 : write(control, {}, buffer).size());
}

bool Codec::read(std::string_view key, ControlState& control) {
    if (group_vector_) {
        control.reset(group_vector_->read(key));
        return false;
    }
    if (!vector_) {
        return graph_.layout().is_sparse ? read_sparse(key, control) : read_spelt_out(key, control);
    }
    if (!StateVector::is_whole_key(key)) {
        Decoder(*this, key).read_flat(control, *vector_, key);
    } else {
        vector_->rewind();
        control.reset(vector_->read(key));
    }
    return false;
}

[[gnu::flatten]] bool Codec::read_spelt_out(std::string_view key, ControlState& control) {
    return Decoder(*this, key).read(control, shapes_);
}

bool Codec::read_sparse(std::string_view key, ControlState& control) {
    if (base_epoch_ == graph_.epoch()) {
        graph_.undo(0);
        graph_.values().clear();
    } else {
        graph_.load_base();
        base_epoch_ = graph_.epoch();
    }
    return Decoder(*this, key).read_sparse(control, words_);
}

std::span<const NodeId> Codec::fixed_nodes_to_write() {
    const Layout& layout = graph_.layout();
    if (!layout.is_sparse) {
        return layout.changing_nodes;
    }
    changed_nodes_.clear();
    const auto add_if_changed = [&](NodeId node) {
        if (node < layout.fixed && (changed_nodes_.empty() || changed_nodes_.back() != node) &&
            graph_.differs_from_base(node)) {
            changed_nodes_.push_back(node);
        }
    };
    if (base_epoch_ == graph_.epoch() && graph_.mark() < layout.fixed) {
        for (const WorkGraph::Edit& edit : graph_.edits_since(0)) {
            add_if_changed(edit.node);
        }
        small_sort(changed_nodes_.data(), changed_nodes_.data() + changed_nodes_.size());
        changed_nodes_.erase(std::unique(changed_nodes_.begin(), changed_nodes_.end()), changed_nodes_.end());
    } else {
        std::ranges::for_each(layout.changing_nodes, add_if_changed);
        for (NodeId node = layout.permanent; node < layout.fixed; ++node) {
            add_if_changed(node);
        }
    }
    return changed_nodes_;
}

}  // namespace graft::engine
