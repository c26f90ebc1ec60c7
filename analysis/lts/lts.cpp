#include "analysis/lts/lts.hpp"

#include <numeric>
#include <stdexcept>

#include "analysis/lts/sequence_table.hpp"

namespace graft {
namespace {

void require_countable(std::size_t transitions) {
    if (transitions >= lts::none) {
        throw std::length_error("a transition system can have at most 4,294,967,294 transitions");
    }
}

/// The same with the states renumbered breadth first, and with sorted moves.
Lts reachable_part(Lts whole) {
    Lts part{.labels = std::move(whole.labels)};
    std::vector<StateNumber> number(whole.states(), lts::none);
    std::vector<StateNumber> queue;
    const auto reach = [&](StateNumber state) {
        if (number[state] == lts::none) {
            number[state] = static_cast<StateNumber>(queue.size());
            queue.push_back(state);
        }
        return number[state];
    };
    queue.reserve(whole.states());
    part.first.reserve(whole.first.size());
    part.moves.reserve(whole.moves.size());
    for (const StateNumber state : whole.initial) {
        part.initial.push_back(reach(state));
    }
    lts::make_set(part.initial);
    while (part.states() < queue.size()) {
        for (const Move& move : whole.from(queue[part.states()])) {
            part.moves.push_back({move.label, reach(move.target)});
        }
        part.close_state();
    }
    return part;
}

}  // namespace

std::span<const Move> Lts::from(StateNumber state, LabelNumber label) const {
    const std::span<const Move> all = from(state);
    const auto [begin, end] = std::equal_range(all.begin(), all.end(), Move{label},
                                               [](const Move& a, const Move& b) { return a.label < b.label; });
    return {begin, end};
}

void Lts::close_state() {
    lts::make_set(moves, first.back());
    require_countable(moves.size());
    first.push_back(static_cast<std::uint32_t>(moves.size()));
}

struct LtsBuilder::Parts {
    Relabelling relabelling;
    lts::SequenceTable<char> texts;
    std::vector<LabelNumber> label_of_text;
    lts::SequenceTable<char> labels;
    Lts whole;  ///< Its moves are in the order of `sources`.
    std::vector<StateNumber> sources;
    StateNumber last_state = 0;

    LabelNumber observed(std::string_view text) {
        std::string name = relabelling && text != "tau" ? relabelling(text) : std::string(text);
        if (name == "tau") {
            return tau;
        }
        const auto [number, is_new] = labels.insert(name);
        if (is_new) {
            whole.labels.push_back(std::move(name));
        }
        return number + 1;
    }

    /// A few transitions between states with huge numbers must not cost memory for the states in between.
    void close_gaps() {
        std::vector<StateNumber> used = sources;
        used.insert(used.end(), whole.initial.begin(), whole.initial.end());
        std::ranges::transform(whole.moves, std::back_inserter(used), &Move::target);
        lts::make_set(used);
        const auto renumber = [&](StateNumber& state) { state = std::ranges::lower_bound(used, state) - used.begin(); };
        std::ranges::for_each(sources, renumber);
        std::ranges::for_each(whole.initial, renumber);
        std::ranges::for_each(whole.moves, renumber, &Move::target);
        last_state = static_cast<StateNumber>(used.size());
    }

    void group_by_source() {
        whole.first.assign(std::size_t{last_state} + 2, 0);
        for (const StateNumber source : sources) {
            ++whole.first[source + 1];
        }
        std::partial_sum(whole.first.begin(), whole.first.end(), whole.first.begin());
        if (!std::ranges::is_sorted(sources)) {
            std::vector<std::uint32_t> next = whole.first;
            std::vector<Move> grouped(sources.size());
            for (std::size_t i = 0; i < sources.size(); ++i) {
                grouped[next[sources[i]]++] = whole.moves[i];
            }
            whole.moves = std::move(grouped);
        }
        sources = std::vector<StateNumber>();
    }
};

LtsBuilder::LtsBuilder(Relabelling relabelling) : parts_(std::make_unique<Parts>()) {
    parts_->relabelling = std::move(relabelling);
}

LtsBuilder::~LtsBuilder() = default;

LabelNumber LtsBuilder::label(std::string_view text) {
    const auto [number, is_new] = parts_->texts.insert(text);
    if (is_new) {
        parts_->label_of_text.push_back(parts_->observed(text));
    }
    return parts_->label_of_text[number];
}

void LtsBuilder::add_initial(StateNumber state) {
    parts_->whole.initial.push_back(state);
    parts_->last_state = std::max(parts_->last_state, state);
}

void LtsBuilder::add(StateNumber source, LabelNumber label, StateNumber target) {
    parts_->sources.push_back(source);
    parts_->whole.moves.push_back({label, target});
    parts_->last_state = std::max({parts_->last_state, source, target});
}

void LtsBuilder::reserve(std::size_t transitions) {
    parts_->sources.reserve(transitions);
    parts_->whole.moves.reserve(transitions);
}

Lts LtsBuilder::build() {
    require_countable(parts_->sources.size());
    if (parts_->last_state / 8 > parts_->sources.size() + parts_->whole.initial.size()) {
        parts_->close_gaps();
    }
    parts_->group_by_source();
    return reachable_part(std::move(parts_->whole));
}

Lts relabel(const Lts& lts, const Relabelling& relabelling) {
    LtsBuilder builder(relabelling);
    builder.reserve(lts.moves.size());
    std::vector<LabelNumber> labels;
    labels.reserve(lts.labels.size());
    for (const std::string& label : lts.labels) {
        labels.push_back(builder.label(label));
    }
    for (const StateNumber state : lts.initial) {
        builder.add_initial(state);
    }
    for (StateNumber state = 0; state < lts.states(); ++state) {
        for (const Move& move : lts.from(state)) {
            builder.add(state, labels[move.label], move.target);
        }
    }
    return builder.build();
}

}  // namespace graft
