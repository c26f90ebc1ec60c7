#include "engine/canon/group_vector.hpp"

#include <algorithm>
#include <cstring>
#include <functional>

#include "engine/canon/bit_stream.hpp"

namespace graft::engine {
namespace {

constexpr std::size_t most_facts = 64 * GroupVectorFormat::most_words;

template <typename Visit>
[[gnu::always_inline]] inline void for_each_fact(const GroupVectorFormat::Bits& bits, std::size_t words,
                                                 const Visit& visit) {
    for (std::size_t word = 0; word < words; ++word) {
        for (std::uint64_t rest = bits[word]; rest != 0; rest &= rest - 1) {
            visit(64 * word + static_cast<unsigned>(std::countr_zero(rest)));
        }
    }
}

/// Moves on to the next word if so many bits do not fit into this one.
std::size_t place_within_word(std::size_t place, unsigned width) {
    return place % 64 + width > 64 ? (place / 64 + 1) * 64 : place;
}

/// False if they are too many.
bool add_edge_facts(GroupVectorFormat& format, const Layout& layout, LabelId label) {
    const LabelLayout& kept = layout.labels[label];
    std::vector<NodeId> targets;
    for (NodeId node = 0; node < layout.permanent; ++node) {
        if (kept.targets.test(layout.start_types[node])) {
            format.target_ranks[label * format.nodes + node] = static_cast<std::uint16_t>(targets.size());
            targets.push_back(node);
        }
    }
    for (NodeId node = 0; node < layout.permanent && format.facts.size() <= most_facts; ++node) {
        if (kept.dynamic_sources.test(layout.start_types[node])) {
            format.first_edge_facts[label * format.nodes + node] = static_cast<std::uint16_t>(format.facts.size());
            for (const NodeId target : targets) {
                format.facts.push_back({node, false, edge_word(label, target)});
            }
        }
    }
    return format.facts.size() <= most_facts;
}

void add_images(GroupVectorFormat& format, const Layout& layout) {
    format.images.resize((format.facts.size() + 1) * format.words * format.elements);
    for (std::size_t element = 0; element < format.elements; ++element) {
        const Permutation& image = layout.group[element];
        for (std::size_t fact = 0; fact < format.facts.size(); ++fact) {
            const auto [node, is_flag, detail] = format.facts[fact];
            if (is_flag && detail == 0) {
                continue;
            }
            const std::size_t place =
                is_flag ? fact - format.flags[node].first_fact + format.flags[image[node]].first_fact
                        : format.edge_fact(image[node], edge_word(label_of(detail), image[node_of(detail)]));
            format.images[(fact * format.words + place / 64) * format.elements + element] = std::uint64_t{1}
                                                                                            << place % 64;
        }
    }
}

}  // namespace

std::optional<GroupVectorFormat> GroupVectorFormat::make(const Layout& layout, const Footprint& footprint,
                                                         const Automaton& automaton,
                                                         std::span<const std::uint64_t> flags) {
    if (layout.group.empty() || layout.permanent != layout.start_types.size() || footprint.created_types.any() ||
        !automaton.sites.empty() ||
        std::ranges::any_of(automaton.locations, [](const Location& location) { return !location.live.empty(); })) {
        return {};
    }
    GroupVectorFormat format;
    format.nodes = layout.permanent;
    format.elements = layout.group.size();
    format.flags.resize(format.nodes);
    for (std::size_t index = 0; index < flags.size(); ++index) {
        if (const NodeId node = layout.changing_nodes[index]; flags[index] != 0) {
            const auto shift = static_cast<unsigned>(std::countr_zero(flags[index]));
            const auto width = static_cast<unsigned>(std::popcount(flags[index]));
            format.facts.resize(place_within_word(format.facts.size(), width), {.is_flag = true});
            format.flags[node] = {flags[index], static_cast<std::uint32_t>(format.facts.size()), shift};
            for (unsigned bit = shift; bit < shift + width; ++bit) {
                format.facts.push_back({node, true, std::uint64_t{1} << bit});
            }
        }
    }
    format.first_edge_facts.resize(layout.labels.size() * format.nodes);
    format.target_ranks = format.first_edge_facts;
    for (LabelId label = 0; label < layout.labels.size(); ++label) {
        if (layout.labels[label].bit == 0 && layout.labels[label].dynamic_sources.any() &&
            (footprint.labels[label].target_tags != tag_bit(Tag::node) || !add_edge_facts(format, layout, label))) {
            return {};
        }
    }
    const unsigned position_bits = bits_for(automaton.locations.size());
    format.position_place = place_within_word(format.facts.size(), position_bits);
    if (format.position_place + position_bits >= most_facts) {
        return {};
    }
    format.bytes = std::max<std::size_t>((format.position_place + position_bits + 7) / 8, 1);
    format.words = (format.bytes + 7) / 8;
    add_images(format, layout);
    return format;
}

GroupVector::GroupVector(const GroupVectorFormat& format, WorkGraph& graph)
    : format_(format), graph_(graph), base_images_(format.words * format.elements), first_words_(format.elements) {}

[[gnu::always_inline]] inline GroupVector::Bits GroupVector::changes() const {
    Bits changed{};
    const auto note_flags = [&](NodeId node) {
        const auto [mask, first, shift] = format_.flags[node];
        const std::uint64_t now = (graph_.bits(node) & mask) >> shift << first % 64;
        changed[first / 64] |= (now ^ base_[first / 64]) & mask >> shift << first % 64;
    };
    const auto toggle = [&](std::size_t fact) { changed[fact / 64] ^= std::uint64_t{1} << fact % 64; };
    if (epoch_ == graph_.epoch()) [[likely]] {
        for (const WorkGraph::Edit& edit : graph_.edits_since(0)) {
            if (edit.kind == WorkGraph::Edit::Kind::bits_changed) {
                note_flags(edit.node);
            } else if (edit.kind != WorkGraph::Edit::Kind::edge_present) {
                toggle(format_.edge_fact(edit.node, edit.detail));
            }
        }
        return changed;
    }
    for_each_fact(base_, format_.words, [&](std::size_t fact) {
        if (!format_.facts[fact].is_flag) {
            toggle(fact);
        }
    });
    for (const NodeId node : graph_.layout().changing_nodes) {
        note_flags(node);
        std::ranges::for_each(graph_.out(node), [&](Word edge) { toggle(format_.edge_fact(node, edge)); });
    }
    return changed;
}

inline GroupVector::Bits GroupVector::image(std::size_t element) const {
    Bits bits{first_words_[element]};
    for (std::size_t word = 1; word < format_.words; ++word) {
        const std::size_t place = word * format_.elements + element;
        bits[word] = base_images_[place];
        for (const std::uint64_t* const images : std::span(changed_).first(changed_count_)) {
            bits[word] ^= images[place];
        }
    }
    return bits;
}

[[gnu::always_inline]] inline std::uint64_t GroupVector::flip(const Bits& facts, std::span<std::uint64_t> result) {
    std::size_t count = 0;
    for_each_fact(facts, format_.words, [&](std::size_t fact) { changed_[count++] = format_.images_of(fact); });
    // Most steps change at most four facts, and a loop of fixed length is predicted well.
    std::fill_n(&changed_[count], 4, format_.images_of(format_.facts.size()));
    const std::uint64_t* before = base_images_.data();
    std::uint64_t least = 0;
    std::size_t done = 0;
    do {
        const std::uint64_t* const* const four = &changed_[done];
        least = ~std::uint64_t{0};
        for (std::size_t at = 0; at < result.size(); ++at) {
            const std::uint64_t word = before[at] ^ four[0][at] ^ four[1][at] ^ four[2][at] ^ four[3][at];
            result[at] = word;
            least = std::min(least, word);
        }
        before = result.data();
        done += 4;
    } while (done < count);
    changed_count_ = done;
    return least;
}

std::string_view GroupVector::write(PositionId position) {
    const std::uint64_t least = flip(changes(), first_words_);
    key_ = format_.words == 1 ? Bits{least} : image(least_element(least));
    key_[format_.position_place / 64] |= std::uint64_t{position} << format_.position_place % 64;
    return as_bytes(key_.data(), format_.bytes);
}

inline std::uint32_t GroupVector::least_element(std::uint64_t least_first_word) const {
    std::uint32_t best = 0;
    std::uint32_t ties = 0;
    for (std::uint32_t element = 0; element < format_.elements; ++element) {
        best = first_words_[element] == least_first_word ? element : best;
        ties += first_words_[element] == least_first_word ? 1 : 0;
    }
    for (std::uint32_t element = 0; ties > 1; ++element) {
        if (first_words_[element] == least_first_word) {
            best = image(element) < image(best) ? element : best;
            --ties;
        }
    }
    return best;
}

std::uint32_t GroupVector::last_element() const {
    return least_element(std::ranges::min(first_words_));
}

PositionId GroupVector::read(std::string_view key) {
    if (epoch_ == graph_.epoch()) {
        graph_.undo(0);
        graph_.values().clear();
    } else {
        graph_.clear();
        for (const NodeId node : graph_.layout().changing_nodes) {
            graph_.set_bits(node, graph_.bits(node) & ~format_.flags[node].mask);
        }
        base_ = {};
        std::ranges::fill(base_images_, 0);
    }
    Bits wanted{};
    std::memcpy(wanted.data(), key.data(), key.size());
    std::uint64_t& last = wanted[format_.position_place / 64];
    const std::uint64_t position = last >> format_.position_place % 64;
    last ^= position << format_.position_place % 64;

    Bits changed{};
    std::ranges::transform(wanted, base_, changed.begin(), std::bit_xor{});
    base_ = wanted;
    flip(changed, base_images_);
    for_each_fact(changed, format_.words, [&](std::size_t fact) {
        const auto [node, is_flag, detail] = format_.facts[fact];
        if (is_flag) {
            graph_.change_bits(node, graph_.bits(node) ^ detail);
        } else if ((wanted[fact / 64] >> fact % 64 & 1U) != 0) {
            graph_.link(node, detail);
        } else {
            graph_.unlink(node, detail);
        }
    });
    graph_.commit();
    epoch_ = graph_.epoch();
    return static_cast<PositionId>(position);
}

}  // namespace graft::engine
