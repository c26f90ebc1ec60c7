#include "engine/match/flag_tables.hpp"

#include <algorithm>
#include <bit>
#include <map>
#include <optional>
#include <vector>

namespace graft::engine {
namespace {

constexpr std::size_t fewest_tested_branches = 8;

/// A way through nested forks, up to the first operation that is no test of a known node's flags.
struct FlagPath {
    std::vector<Op> tests;
    Address rest = 0;
};

unsigned span_of(std::uint64_t bits) {
    return bits == 0 ? 0 : static_cast<unsigned>(std::bit_width(bits >> std::countr_zero(bits)));
}

class FlagTableWriter {
public:
    FlagTableWriter(const Code& code, Address fork) : code_(code) { follow(fork, {}); }

    /// Empty if they would not pay.
    std::vector<FlagTable> write() {
        const auto untested = std::ranges::count_if(paths_, [](const FlagPath& path) { return path.tests.empty(); });
        if (paths_.size() < fewest_tested_branches + static_cast<std::size_t>(untested)) {
            return {};
        }
        // Events are sorted by call in the end, which costs least if they come in that order.
        const auto call_of = [&](const FlagPath& path) { return only_call(path.rest); };
        if (std::ranges::all_of(paths_, [&](const FlagPath& path) { return call_of(path).has_value(); })) {
            std::ranges::stable_sort(paths_, {}, call_of);
        }
        tables_.emplace_back();
        for (const FlagPath& path : paths_) {
            if (!add(path)) {
                tables_.emplace_back();
                rotations_.clear();
                used_bits_ = 0;
                if (!add(path)) {
                    return {};
                }
            }
        }
        return std::move(tables_);
    }

private:
    [[nodiscard]] NodeId node_in(const Op& test) const { return node_of(code_.constant_in(test.a)); }

    /// Nothing if the plan branches.
    [[nodiscard]] std::optional<std::uint32_t> only_call(Address address) const {
        const Op* const op = end_of_sequence(&code_.ops[address]);
        return op->code == Opcode::emit ? std::optional(op->index) : std::nullopt;
    }

    void follow(Address address, std::vector<Op> tests) {
        for (; code_.ops[address].code == Opcode::bits && code_.is_constant(code_.ops[address].a); ++address) {
            const Op& test = tests.emplace_back(code_.ops[address]);
            tested_[node_in(test)] |= test.set | test.clear;
        }
        if (code_.ops[address].code != Opcode::fork) {
            paths_.push_back({std::move(tests), address});
            return;
        }
        for (const Word branch : code_.lists[code_.ops[address].index]) {
            follow(static_cast<Address>(branch), tests);
        }
    }

    /// False if the last table has no room for it.
    bool add(const FlagPath& path) {
        FlagTable& table = tables_.back();
        if (table.branches.size() == FlagTable::most_branches) {
            return false;
        }
        std::uint64_t set = 0;
        std::uint64_t clear = 0;
        for (const Op& test : path.tests) {
            const NodeId node = node_in(test);
            if (const std::uint64_t bits = tested_[node]; !rotations_.contains(node)) {
                if (used_bits_ + span_of(bits) > 64) {
                    return false;
                }
                rotations_[node] = (64 + used_bits_ - static_cast<unsigned>(std::countr_zero(bits))) % 64;
                table.fields.push_back({node, rotations_[node], bits});
                used_bits_ += span_of(bits);
            }
            set |= std::rotl(test.set, static_cast<int>(rotations_[node]));
            clear |= std::rotl(test.clear, static_cast<int>(rotations_[node]));
        }
        if ((set & clear) == 0) {
            table.branches.push_back({set | clear, set, path.rest});
        }
        return true;
    }

    const Code& code_;
    std::vector<FlagPath> paths_;
    std::map<NodeId, std::uint64_t> tested_;
    std::vector<FlagTable> tables_;
    // Of the last table.
    std::map<NodeId, unsigned> rotations_;
    unsigned used_bits_ = 0;
};

}  // namespace

void add_flag_tables(Code& code, Address fork) {
    if (code.ops[fork].code != Opcode::fork) {
        return;
    }
    if (std::vector<FlagTable> tables = FlagTableWriter(code, fork).write(); !tables.empty()) {
        code.flag_tables.push_back(std::move(tables));
        code.ops[fork].sub = static_cast<std::uint32_t>(code.flag_tables.size());
    }
}

}  // namespace graft::engine
