#pragma once

#include <span>
#include <utility>
#include <vector>

#include "engine/buffer.hpp"
#include "engine/match/code.hpp"

namespace graft::engine {

/// One way to apply a rule: the records of its levels' matches, inner ones first.
struct Event {
    std::uint32_t call = 0;  ///< Its position among the calls that were linked together.
    std::uint32_t rule_code = 0;
    std::size_t begin = 0;  ///< In the stack's words; the match's variables follow `end`, if they were asked for.
    std::size_t end = 0;
    std::uint32_t weight = 1;  ///< How many symmetric events it stands for. See `Matcher::Wishes::counts_twins`.
};

/// Events, kept as a stack so that a search through a recipe can pile up those of each state on its way.
class EventStack {
public:
    struct Mark {
        std::size_t events = 0;
        std::size_t words = 0;
    };

    explicit EventStack(const Code& code) : code_(code) {}

    [[nodiscard]] std::size_t size() const { return events_.size(); }
    [[nodiscard]] const Event& operator[](std::size_t index) const { return events_[index]; }
    [[nodiscard]] std::span<Event> from(std::size_t first) { return {events_.begin() + first, events_.end()}; }
    [[nodiscard]] Mark mark() const { return {events_.size(), used_}; }
    void release(Mark mark) {
        events_.shrink(mark.events);
        used_ = mark.words;
    }

    [[nodiscard]] const RuleCode& rule_code(const Event& event) const { return code_.rules[event.rule_code]; }
    [[nodiscard]] std::span<const Word> records(const Event& event) const {
        return {words_.data() + event.begin, words_.data() + event.end};
    }
    [[nodiscard]] std::span<const Word> top_record(const Event& event) const {
        const std::size_t width = rule_code(event).top_record.size();
        return records(event).last(width + 1).first(width);
    }
    [[nodiscard]] std::span<const Word> variables(const Event& event) const {
        return {words_.data() + event.end, rule_code(event).variables.size()};
    }

    [[gnu::always_inline]] void push(std::uint32_t call, std::uint32_t rule_code, std::span<const Word> inner_records,
                                     const Word* registers, bool with_variables) {
        const RuleCode& rule = code_.rules[rule_code];
        const std::size_t end = used_ + inner_records.size() + rule.inner_records.size() + rule.top_record.size() + 1;
        if (end + rule.variables.size() > words_.size()) [[unlikely]] {
            grow(end + rule.variables.size());
        }
        const Event* const last = events_.size() != 0 ? &events_[events_.size() - 1] : nullptr;
        needs_tidying_ |=
            rule.may_repeat || (last != nullptr && std::pair(last->call, last->rule_code) > std::pair(call, rule_code));
        events_.push({call, rule_code, used_, end});
        Word* next = words_.data() + used_;
        for (const Word word : inner_records) {
            *next++ = word;
        }
        for (const Register source : rule.inner_records) {
            *next++ = registers[source];
        }
        for (const Register source : rule.top_record) {
            *next++ = registers[source];
        }
        *next++ = rule.top_effect;
        for (std::size_t index = 0; with_variables && index < rule.variables.size(); ++index) {
            *next++ = registers[rule.variables[index]];
        }
        used_ = static_cast<std::size_t>(next - words_.data());
    }

    /// Puts the events from `first` on in the order of their calls and rule codes, and keeps each different one once.
    void tidy(std::size_t first) {
        if (std::exchange(needs_tidying_, false) && events_.size() - first > 1) {
            sort_and_keep_distinct(first);
        }
    }

private:
    void grow(std::size_t words);
    void sort_and_keep_distinct(std::size_t first);
    /// Appends the distinct ones among a range of one call's events at `kept`.
    void keep_distinct(std::size_t first, std::size_t last, std::size_t& kept);
    [[nodiscard]] std::uint64_t hash(const Event& event) const;
    [[nodiscard]] bool are_same(const Event& left, const Event& right) const;

    const Code& code_;
    Stack<Event> events_;
    bool needs_tidying_ = false;  ///< Since the last `tidy`.
    Buffer<Word> words_;
    std::size_t used_ = 0;
    std::vector<std::pair<std::uint64_t, std::size_t>> table_;
};

/// Calls `visit(effect, record)` on each record, outer levels first.
template <typename Visit>
void for_each_record(const Code& code, std::span<const Word> records, const Visit& visit) {
    for (const Word* end = records.data() + records.size(); end != records.data();) {
        const Effect& effect = code.effects[end[-1]];
        end -= effect.width + 1;
        visit(effect, end);
    }
}

}  // namespace graft::engine
