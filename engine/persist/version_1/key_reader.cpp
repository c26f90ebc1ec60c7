// A key has the mobile nodes' types, the control state, and then the bits and dynamic edges of each changing permanent
// node and of each mobile node. The key of a flat graph is a vector of fields, with what does not fit those before it.

#include <algorithm>
#include <array>
#include <bit>
#include <set>

#include "engine/persist/version_1/key_format.hpp"
#include "engine/search/records.hpp"

namespace graft::engine::version_1 {
namespace {

constexpr unsigned widest_narrow_cell = 7;

unsigned width_for(std::uint64_t count) {
    return count <= 1 ? 0 : static_cast<unsigned>(std::bit_width(count - 1));
}

/// The integers are numbered 0, 1, -1, 2, -2, ...
std::int64_t signed_number(std::uint64_t code) {
    return code % 2 == 1 ? static_cast<std::int64_t>(code / 2) + 1 : -static_cast<std::int64_t>(code / 2);
}

std::uint64_t below(std::uint64_t bound, std::uint64_t number) {
    return number < bound ? number : (refuse_saved_search(), 0);
}

/// The lowest bit of each byte comes first.
class Bits {
public:
    explicit Bits(std::string_view bytes) : bytes_(bytes) {}

    std::uint64_t get(unsigned width) {
        below(8 * bytes_.size() + 1, position_ + width);
        std::uint64_t number = 0;
        for (unsigned done = 0; done < width;) {
            const unsigned used = position_ % 8;
            const unsigned count = std::min(width - done, 8 - used);
            const unsigned byte = static_cast<unsigned char>(bytes_[position_ / 8]);
            number |= std::uint64_t{byte >> used & ((1U << count) - 1)} << done;
            done += count;
            position_ += count;
        }
        return number;
    }
    /// In Elias's gamma code.
    std::uint64_t number() {
        unsigned width = 0;
        while (get(1) == 0) {
            below(56, ++width);
        }
        return (std::uint64_t{1} << width | get(width)) - 1;
    }
    /// What follows the padding of the byte that is being read.
    std::string_view rest() {
        below(1, get((8 - position_ % 8) % 8));
        return bytes_.substr(position_ / 8);
    }

private:
    std::string_view bytes_;
    std::size_t position_ = 0;
};

class KeyReader {
public:
    KeyReader(std::string_view key, const KeyFormat& format, unsigned constant_bits, StateTranslator& translator)
        : key_(key),
          in_(key),
          format_(format),
          constant_bits_(constant_bits),
          program_(translator.program()),
          values_(translator.values()),
          start_size_(static_cast<NodeId>(format.nodes.size())) {}

    PlainState read() {
        facts_.reserve(format_.start_facts.size() + format_.changing_nodes.size() + 1);
        if (format_.is_flat) {
            read_flat();
            return std::move(facts_);
        }
        if (!format_.mobile_types.empty()) {
            in_.get(1);  // Whether the state is symmetric.
            for (std::uint64_t left = below(1U << 26U, in_.number()); left != 0; --left) {
                const TypeId type = format_.mobile_types[pick(format_.mobile_types.size())];
                facts_.push_back({start_size_ + mobile_nodes_++, Fact::type_label, type});
            }
        }
        read_control();
        read_permanent_nodes();
        for (NodeId node = 0; node < mobile_nodes_; ++node) {
            const auto type = static_cast<TypeId>(facts_[node].target);
            read_bits(in_, start_size_ + node, type, format_.mobile_fields[type]);
            read_edges(start_size_ + node, format_.mobile_fields[type]);
        }
        below(1, in_.rest().size());
        return std::move(facts_);
    }

private:
    std::uint64_t pick(std::uint64_t count) { return below(count, in_.get(width_for(count))); }

    void read_flat() {
        std::set<std::uint64_t> empty_cells;
        const bool is_only_vector = in_.get(1) != 0;
        if (!is_only_vector) {
            const bool has_edges = in_.get(1) != 0;
            while (const std::uint64_t next = in_.number()) {
                empty_cells.insert(next - 1);
            }
            read_control();
            if (has_edges) {
                read_permanent_nodes();
            }
        }
        const std::string bytes = unpacked(is_only_vector ? key_ : in_.rest());
        Bits vector(bytes);
        vector.get(1);
        const std::uint64_t position = vector.get(width_for(program_.automaton->locations.size()));
        if (is_only_vector) {
            facts_.push_back({Fact::control, 0, integer_word(static_cast<std::int64_t>(position))});
        }
        for (const NodeId node : format_.changing_nodes) {
            read_bits(vector, node, program_.start.types[node], format_.permanent_fields[program_.start.types[node]]);
        }
        read_cells(vector, empty_cells);
    }

    /// Each eight bytes are packed as one that says which of them are not zero, and then those. Zeros follow.
    [[nodiscard]] std::string unpacked(std::string_view packed) const {
        std::string bytes;
        for (Bits in(packed); !in.rest().empty();) {
            const std::uint64_t marks = in.get(8);
            for (unsigned byte = 0; byte < 8; ++byte) {
                bytes += static_cast<char>((marks >> byte & 1U) != 0 ? in.get(8) : 0);
            }
        }
        return bytes.append(8 * (1 + format_.cells.size() + format_.changing_nodes.size()), '\0');
    }

    /// Narrow cells lie side by side. The wide ones follow in planes: all their lowest bits, then the next, and so on.
    void read_cells(Bits& vector, const std::set<std::uint64_t>& empty_cells) {
        const std::vector<KeyFormat::CellField>& cells = format_.cells;
        std::vector<std::uint64_t> codes(cells.size());
        std::vector<std::size_t> wide;
        unsigned planes = 0;
        for (std::size_t cell = 0; cell < cells.size(); ++cell) {
            if (cells[cell].width <= widest_narrow_cell) {
                codes[cell] = vector.get(cells[cell].width);
            } else {
                wide.push_back(cell);
                planes = std::max(planes, cells[cell].width);
            }
        }
        for (unsigned plane = 0; plane < planes; ++plane) {
            std::ranges::for_each(wide, [&](std::size_t cell) { codes[cell] |= vector.get(1) << plane; });
        }
        for (std::size_t cell = 0; cell < cells.size(); ++cell) {
            const KeyFormat::CellField& field = cells[cell];
            if (!empty_cells.contains(cell) && !(field.is_optional && codes[cell]-- == 0)) {
                const Word distance = field.is_signed ? static_cast<Word>(signed_number(codes[cell])) : codes[cell];
                facts_.push_back({field.node, field.label, field.origin + distance});
            }
        }
    }

    void read_permanent_nodes() {
        for (const NodeId node : format_.changing_nodes) {
            const TypeId type = program_.start.types[node];
            if (!format_.is_flat) {
                read_bits(in_, node, type, format_.permanent_fields[type]);
            }
            read_edges(node, format_.permanent_fields[type]);
        }
    }

    void read_control() {
        const Automaton& automaton = *program_.automaton;
        LabelId entries = 1;
        const auto read_variables = [&](std::uint64_t position) {
            for (const VariableId variable : automaton.locations[position].live) {
                if (const Word word = read_word(); word != nothing) {
                    facts_.push_back({Fact::control, entries + variable, word});
                }
            }
            entries += automaton.locations[position].variables;
        };
        for (std::uint64_t left = automaton.sites.empty() ? 0 : below(1U << 26U, in_.number()); left != 0; --left) {
            const auto site = static_cast<SiteId>(pick(automaton.sites.size()));
            read_variables(automaton.sites[site].resume);
            facts_.push_back({Fact::control, entries++, site_word(site)});
        }
        const std::uint64_t position = pick(automaton.locations.size());
        facts_.push_back({Fact::control, 0, integer_word(static_cast<std::int64_t>(position))});
        read_variables(position);
    }

    void read_bits(Bits& in, NodeId node, TypeId type, const KeyFormat::NodeFields& fields) {
        for (const LabelId label : fields.bits) {
            // A permanent node's bits may include static ones.
            if (in.get(1) != 0 && (node >= start_size_ || format_.uses[label].changed_on.test(type))) {
                facts_.push_back({node, label, program_.vocabulary.is_flag(label) ? nowhere : node});
            }
        }
    }

    void read_edges(NodeId node, const KeyFormat::NodeFields& fields) {
        while (const std::uint64_t code = fields.has_edges ? pick(1 + format_.coded_labels.size()) : 0) {
            const LabelId label = format_.coded_labels[code - 1];
            for (bool has_more = true; has_more;) {
                has_more = in_.get(1) != 0;
                Word target = format_.uses[label].only_nodes() ? read_node() : read_word();
                if (label == Vocabulary::identity_label) {
                    const auto place = format_.permanent + static_cast<std::uint64_t>(integer_of(target));
                    target = integer_word(format_.nodes[below(start_size_, place)]);
                }
                facts_.push_back({node, label, target});
            }
        }
    }

    Word read_node() {
        const std::uint64_t node = pick(format_.permanent + mobile_nodes_);
        return node < format_.permanent ? format_.nodes[node] : start_size_ + node - format_.permanent;
    }

    Word read_word() {
        switch (in_.get(2)) {
            case 0:
                return read_node();
            case 1:
                return integer_word(signed_number(below(Word{1} << tag_shift, in_.number())));
            case 2:
                return constant_at(in_.get(constant_bits_));
            default:
                break;
        }
        const std::uint64_t kind = in_.get(2);
        if (kind < 3) {
            return kind < 2 ? boolean_word(kind == 1) : std::array{nothing, nowhere, undefined}[below(3, in_.number())];
        }
        std::string bytes(below(key_.size(), in_.number() - 1) + 1, '\0');
        std::ranges::generate(bytes, [&] { return static_cast<char>(in_.get(8)); });
        return values_.intern(spelt_value(bytes.front(), bytes.substr(1)));
    }

    static Value spelt_value(char kind, const std::string& bytes) {
        if (kind == 'i' || kind == 'r') {
            const std::uint64_t bits = Bits(bytes).get(64);
            return kind == 'i' ? Value(static_cast<std::int64_t>(bits)) : Value(std::bit_cast<double>(bits));
        }
        below(3, std::string_view("sIR").find(kind));
        return kind == 's' ? Value(bytes) : Value(BigNumber{kind == 'I' ? Sort::integer : Sort::real, bytes});
    }

    std::string_view key_;
    Bits in_;
    const KeyFormat& format_;
    unsigned constant_bits_;
    const Program& program_;
    ValueTable& values_;
    NodeId start_size_;
    NodeId mobile_nodes_ = 0;
    PlainState facts_;
};

}  // namespace

PlainState read_key(std::string_view key, const KeyFormat& format, unsigned constant_bits,
                    StateTranslator& translator) {
    return KeyReader(key, format, constant_bits, translator).read();
}

}  // namespace graft::engine::version_1
