#pragma once

#include <cstdint>
#include <cstdlib>
#include <initializer_list>
#include <numeric>
#include <random>
#include <string>
#include <vector>

namespace graft::oracle {

/// The same numbers for the same seed with every standard library, which its distributions do not promise.
class Random {
public:
    explicit Random(std::uint64_t seed) : engine_(seed) {}

    std::size_t below(std::size_t bound) { return engine_() % bound; }
    std::size_t between(std::size_t least, std::size_t most) { return least + below(most - least + 1); }
    bool chance(std::size_t percent) { return below(100) < percent; }

    template <typename Item>
    Item pick(const std::vector<Item>& items) {
        return items[below(items.size())];
    }
    template <typename Item>
    Item pick(std::initializer_list<Item> items) {
        return pick(std::vector<Item>(items));
    }

    template <typename Item>
    void shuffle(std::vector<Item>& items) {
        for (std::size_t count = items.size(); count > 1; --count) {
            std::swap(items[count - 1], items[below(count)]);
        }
    }

private:
    std::mt19937_64 engine_;
};

/// The seeds for one property test: `usual` of them, times GRAFT_SEED_FACTOR, from GRAFT_FIRST_SEED on.
inline std::vector<std::uint64_t> seeds(std::size_t usual) {
    const auto setting = [](const char* name, const char* otherwise) {
        const char* text = std::getenv(name);
        return std::stoull(text != nullptr ? text : otherwise);
    };
    std::vector<std::uint64_t> all(usual * setting("GRAFT_SEED_FACTOR", "1"));
    std::iota(all.begin(), all.end(), setting("GRAFT_FIRST_SEED", "0"));
    return all;
}

}  // namespace graft::oracle
