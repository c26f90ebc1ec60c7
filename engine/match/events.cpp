#include "engine/match/events.hpp"

#include <algorithm>
#include <bit>
#include <tuple>

#include "engine/canon/small_sort.hpp"

namespace graft::engine {

void EventStack::grow(std::size_t words) {
    constexpr std::size_t spare_words = 1024;
    make_room(words_, words + spare_words);
    words_.resize(words + spare_words);
}

void EventStack::sort_and_keep_distinct(std::size_t first) {
    small_sort(events_.begin() + first, events_.end(), [](const Event& left, const Event& right) {
        return std::tie(left.call, left.rule_code, left.begin) < std::tie(right.call, right.rule_code, right.begin);
    });
    std::size_t kept = first;
    for (std::size_t last = first; first < events_.size(); first = last) {
        while (last < events_.size() && events_[last].call == events_[first].call) {
            ++last;
        }
        if (last - first > 1 && rule_code(events_[first]).may_repeat) {
            keep_distinct(first, last, kept);
            continue;
        }
        for (std::size_t index = first; index < last; ++index) {
            events_[kept++] = events_[index];
        }
    }
    events_.shrink(kept);
}

void EventStack::keep_distinct(std::size_t first, std::size_t last, std::size_t& kept) {
    constexpr std::size_t vacant = ~std::size_t{0};
    table_.assign(std::bit_ceil(2 * (last - first)), {0, vacant});
    for (std::size_t index = first; index < last; ++index) {
        const Event event = events_[index];
        const std::uint64_t code = hash(event);
        for (std::size_t probe = code >> 32U;; ++probe) {
            auto& [known_code, known] = table_[probe & (table_.size() - 1)];
            if (known == vacant) {
                known_code = code;
                known = kept;
                events_[kept++] = event;
                break;
            }
            if (known_code == code && are_same(events_[known], event)) {
                break;
            }
        }
    }
}

/// The order of the records does not matter.
std::uint64_t EventStack::hash(const Event& event) const {
    std::uint64_t sum = 0;
    for_each_record(code_, records(event), [&](const Effect& effect, const Word* record) {
        std::uint64_t folded = 0;
        for (const Word word : std::span(record, effect.width + 1)) {
            folded = std::rotl(folded, 23) * 5 + word;
        }
        sum += scatter(folded);
    });
    return sum;
}

bool EventStack::are_same(const Event& left, const Event& right) const {
    const auto sorted_records = [&](const Event& event) {
        std::vector<std::vector<Word>> all;
        for_each_record(code_, records(event), [&](const Effect& effect, const Word* record) {
            all.emplace_back(record, record + effect.width + 1);
        });
        std::ranges::sort(all);
        return all;
    };
    return std::ranges::equal(records(left), records(right)) || sorted_records(left) == sorted_records(right);
}

}  // namespace graft::engine
