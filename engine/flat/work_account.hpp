#pragma once

#include <algorithm>
#include <cstdint>

namespace graft::engine {

/// Keeps an optimisation on only while it saves more work than it takes. It starts with some credit. Once that is
/// spent, a small income from each state pays for a new attempt now and then.
class WorkAccount {
public:
    explicit WorkAccount(std::int64_t credit) : credit_(credit), balance_(credit) {}

    [[nodiscard]] bool is_open() const { return is_open_; }
    /// The most work that one state may take.
    [[nodiscard]] std::int64_t allowance() const { return is_open_ ? balance_ + credit_ / 16 : 0; }
    void settle(std::int64_t income, std::int64_t work) {
        balance_ = std::min(balance_ + income - work, credit_);
        // An optimisation that is on for only a few states at a time gains next to nothing.
        is_open_ = balance_ > (is_open_ ? 0 : credit_ / 16);
    }

private:
    std::int64_t credit_;
    std::int64_t balance_;
    bool is_open_ = true;
};

}  // namespace graft::engine
