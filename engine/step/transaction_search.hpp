#pragma once

// Looks ahead from a state in the middle of a recipe or an atomic block: can the transaction be finished, and in which
// states does the recipe end?
//
// The search is depth first on the one working graph. A stretch without choices runs in place and costs no key. A
// state with a choice gets one, so that it is searched once; so does a state now and then on a long stretch, which
// is how a run that goes round in circles is noticed. What is found out about a state on a circle is incomplete until
// the circle's first state is done (Tarjan's components), and is then forgotten.
//
// In a `confluent trusted` procedure one order of the steps is followed. In one that is only `confluent`, all orders
// are, unless they are too many. Then the search is repeated with a sample of orders, whose ends must agree.

#include <deque>
#include <random>
#include <unordered_map>

#include "engine/step/match_orbits.hpp"
#include "engine/step/recipe_memo.hpp"
#include "engine/step/route.hpp"
#include "engine/step/stretch_memo.hpp"
#include "engine/step/workspace.hpp"

namespace graft::engine {

class TransactionSearch {
public:
    struct Mode {
        bool with_routes = false;
        /// One end is enough, and it needs no key.
        bool first_end_only = false;
        /// Where the control program stands at each end, instead of after the recipe.
        std::optional<PositionId> restart;
        /// If the first end is known to be the only one, or is enough, the graph is left there. That end has no key.
        bool may_stay = false;
    };
    /// A state in which the outermost recipe ends.
    struct End {
        std::string_view key;
        std::span<const Word> results;
        const Route* route = nullptr;
    };
    static constexpr std::uint32_t never = ~0U;
    struct Outcome {
        /// The fewest open atomic blocks that the run can get down to. Above 0, it cannot finish.
        std::uint32_t lowest_transience = never;
        bool is_cyclic = false;
        bool diverges = false;           ///< It can go round without leaving the recipe.
        bool has_changed_graph = false;  ///< A step has, on the way to where the run ends or is stuck.
        /// A confluent procedure has too many orders to follow, and some of them end differently.
        bool depends_on_order = false;
    };

    TransactionSearch(Workspace& workspace, RecipeMemo* memo);

    /// Searches from the graph as it is and leaves it so. `in_recipe` says that the step to it was part of a recipe.
    Outcome run(const ControlState& control, bool in_recipe, const Mode& mode);
    /// Of the last run: distinct and sorted.
    [[nodiscard]] std::span<const End> ends() const { return ends_; }
    /// Whether the last run has left the graph at its one end. That has a route, whose moves need `with_routes`.
    [[nodiscard]] bool has_stayed() const { return has_stayed_; }

private:
    /// A control state, with its stack in `stacks_`.
    struct Saved {
        ControlState::Summary summary;
        std::size_t begin = 0;
        std::size_t end = 0;
    };
    struct Known {
        Outcome outcome{.is_cyclic = true,
                        .diverges = true};  ///< As it stands for a state whose search is still under way.
        std::vector<End> ends;
        /// From 1 in the order of arrival, until all cycles through the state are known; then 0.
        std::uint32_t number = 0;
        std::optional<std::size_t> place_on_path;
    };
    /// A state on the current path.
    struct Visit {
        WorkGraph::Mark graph_mark = 0;
        EventStack::Mark event_mark;
        std::size_t first_end = 0;
        std::size_t first_move = 0;
        std::size_t moves = 0;
        std::uint64_t steps = 0;
        std::uint64_t steps_at_next_key = 0;
        Saved arrival;
        Saved current;  ///< After the verdicts so far; valid while a later state is being searched.
        std::size_t next_event = 0;
        Outcome outcome;
        std::string_view key;
        std::span<const Word> results;
        std::uint32_t number = 0;
        std::uint32_t lowest_number = never;  ///< Of the unsettled states that it can reach.
        bool arrived_in_recipe = false;
        bool has_left_recipe = false;
        bool finishes_after_leaving = false;
        bool is_keyed = false;
        bool is_recalled = false;
        bool has_stepped = false;
        bool is_attempting = false;
        bool has_first_event_only = false;
        bool has_succeeded = false;
        bool is_on_last_step = false;  ///< If the step that is being searched succeeds, no other is tried.
    };

    /// Nothing if there are too many orders.
    std::optional<Outcome> search(const ControlState& control, bool in_recipe);
    Outcome compare_sample_of_orders(const ControlState& control, bool in_recipe);
    [[nodiscard]] bool follows_one_order() const {
        return control_.confluence() >= (sample_ ? Confluence::checked : Confluence::trusted);
    }
    void shuffle_events(std::size_t first);
    /// For a run that has come to `control` after so many steps.
    Stretch take_stretch(ControlState& control, std::uint64_t steps);
    /// `stretch` is the one that has led there.
    void arrive(Visit& visit, bool in_recipe, const Stretch& stretch);
    /// False when the visit is over.
    bool advance(Visit& visit);
    bool begin_attempt(Visit& visit);
    bool find_remaining_events(Visit& visit);
    void descend(Visit& visit);
    void finish(Visit& visit);
    [[nodiscard]] bool can_stay_at(const Visit& end) const;
    void resume(Visit& parent, const Visit& child);

    /// Gives the visit a key. True if that state's outcome was known.
    bool recall(Visit& visit);
    void remember(Visit& visit);
    void settle_cycles(Visit& visit);
    void add_own_end(const Visit& visit);
    void keep_distinct_ends(std::size_t first);

    Saved save(const ControlState& control);
    void restore(const Saved& saved, ControlState& control) const;

    Workspace& workspace_;
    RecipeMemo* memo_;
    StretchMemo stretches_;
    bool uses_orbits_;
    MatchOrbits orbits_;
    Mode mode_;
    std::optional<unsigned> sample_;  ///< The number of the order that confluent procedures follow.
    std::minstd_rand random_;
    std::uint64_t confluent_choices_ = 0;
    bool has_changed_graph_ = false;
    bool has_stayed_ = false;
    bool has_late_stretch_ = false;
    bool is_repeated_ = false;  ///< Without such stretches.
    std::vector<Visit> path_;
    std::vector<Word> stacks_;
    ControlState control_;
    ControlState other_;
    std::vector<End> ends_;
    std::vector<SavedEvent> moves_;
    std::deque<Route> routes_;
    std::unordered_map<std::string_view, Known> known_;
    std::vector<std::string_view> unsettled_;
    std::vector<std::string_view> keys_;
    std::vector<std::byte> first_block_;
    std::pmr::monotonic_buffer_resource arena_;
};

}  // namespace graft::engine
