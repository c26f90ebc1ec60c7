#pragma once

#include <cstddef>
#include <optional>
#include <random>
#include <vector>

namespace graft::declared {

/// Drives a procedure that makes choices. Run it once for each call of `advance`, and it takes each of its ways once,
/// like an odometer whose wheels appear as they are needed. With a seed, it takes random ways instead.
class Choices {
public:
    Choices() = default;
    explicit Choices(std::uint64_t seed) : random_(seed) {}

    [[nodiscard]] bool is_random() const { return random_.has_value(); }

    std::size_t choose(std::size_t options) {
        if (options <= 1) {
            return 0;
        }
        if (random_) {
            return (*random_)() % options;
        }
        if (next_ == made_.size()) {
            made_.push_back({0, options});
        }
        return made_[next_++].taken;
    }

    /// False if all ways have been taken.
    bool advance() {
        next_ = 0;
        while (!made_.empty() && ++made_.back().taken == made_.back().options) {
            made_.pop_back();
        }
        return !made_.empty() || is_random();
    }

private:
    struct Choice {
        std::size_t taken;
        std::size_t options;
    };

    std::vector<Choice> made_;
    std::size_t next_ = 0;
    std::optional<std::mt19937_64> random_;
};

}  // namespace graft::declared
