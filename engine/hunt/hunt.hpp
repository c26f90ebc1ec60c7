// A hunt looks for errors far from the start, in a bounded amount of memory. What it finds is real, but finding
// nothing shows nothing. It works in episodes, each from the start, with other random choices and a longer reach.

#pragma once

#include <bit>
#include <memory>

#include "engine/search/conclusion.hpp"
#include "engine/state_space.hpp"
#include "engine/watchdog.hpp"

namespace graft::engine {

/// What one hunt has come across.
struct HuntLog {
    std::uint64_t states = 0;
    std::uint64_t depth = 0;
    std::uint64_t episodes = 0;
    std::uint64_t work = 0;     ///< In units of about one successor.
    std::size_t key_bytes = 0;  ///< The most among some states, which tells roughly what a successor costs.
    std::vector<bool> fired;    ///< By action.
    std::vector<ErrorPath> found;
    bool has_retired = false;  ///< It has nothing to go by, so its time is better spent on the others.
};

struct HuntContext {
    const StateSpace& space;
    const Limits& limits;
    const Watchdog& watchdog;
    /// By error: whether a path to it is still of use. It does not change while a hunt runs.
    const std::vector<bool>& is_wanted;
    /// The same by action: it can be a step of its own, and no search has taken it yet.
    const std::vector<bool>& is_unfired;
    std::string distance;  ///< See `Hunting::distance`.
};

class Hunt {
public:
    explicit Hunt(const HuntContext& context) { log.fired.resize(context.space.machine().program().action_count()); }
    Hunt(const Hunt&) = delete;
    Hunt& operator=(const Hunt&) = delete;
    virtual ~Hunt() = default;

    /// Visits one more state. False if there is nothing left that it could find. Throws `Stopped` at a limit, and
    /// starts a new episode if it is called again.
    virtual bool advance() = 0;
    /// Ends the episode, and frees its memory.
    virtual void release_memory() = 0;

    HuntLog log;
};

/// Who or what gets a random priority for a whole stretch of a walk.
enum class Priorities : std::uint8_t {
    processes,  ///< One runs until it blocks, but for a few random points (Burckhardt et al., PCT, 2010).
    sites,      ///< All processes are held up at the same statements.
    phases,     ///< All processes get as far as they can before any passes a new statement. At one, they go on singly.
    rarity,     ///< A process comes first at a statement that it has seldom executed.
    none,       ///< Each step is drawn afresh.
};

enum class FrontierKind : std::uint8_t {
    stack,          ///< Depth first, with the steps of a state in a random order.
    fewest_steps,   ///< Best first, towards states with few steps: those come before a deadlock.
    rarest_action,  ///< Best first, along the actions that were taken least.
    narrow_beam,    ///< Depth by depth, only so many of the states with the fewest steps,
    wide_beam,      ///< or with the most, which keeps options open for a goal far away.
    distance,       ///< Best first, by `Distances`.
};

// The context must outlive the hunt.
std::unique_ptr<Hunt> random_walks(const HuntContext& context, Priorities priorities, std::uint64_t seed);
std::unique_ptr<Hunt> guided_search(const HuntContext& context, FrontierKind kind, std::uint64_t seed);

/// 1, 2, 1, 4, 1, 2, 1, 8, ... for the episodes from 1 on. Each reach gets the same share of the work, so that none
/// has to be guessed.
inline std::uint64_t reach_of_episode(std::uint64_t episode) {
    return std::uint64_t{1} << std::countr_zero(episode);
}

}  // namespace graft::engine
