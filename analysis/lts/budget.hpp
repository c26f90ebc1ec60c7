#pragma once

#include "analysis/lts/equivalence.hpp"
#include "engine/watchdog.hpp"

namespace graft::lts {

/// The threads, time and memory of one check.
class Budget : public engine::Watchdog {
public:
    explicit Budget(const Effort& effort);
    ~Budget();

    /// Calls `work(begin, end)` on ranges that cover 0 to `count`; on this thread alone if there is little to do.
    template <class Work>
    void share(std::size_t count, const Work& work) {
        if (count < least_shared || threads_ == 1) {
            work(0, count);
        } else {
            share_among_threads(count, work);
        }
    }

private:
    struct Arena;
    static constexpr std::size_t least_shared = 8192;

    void share_among_threads(std::size_t count, const std::function<void(std::size_t, std::size_t)>& work);

    unsigned threads_;
    std::unique_ptr<Arena> arena_;
};

}  // namespace graft::lts
