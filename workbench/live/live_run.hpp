#pragma once

#include <map>
#include <random>

#include "analysis/debug/goal_search.hpp"
#include "report/html/parts.hpp"
#include "workbench/model.hpp"

namespace graft {

/// A run of one model that a person steers from the page. It remembers the steps that were taken back, and the states
/// that it has been in. A request that does not fit throws `InputError`, and one that reaches a limit `Stopped`.
class LiveRun {
public:
    LiveRun(Model model, const Limits& limits);

    [[nodiscard]] const Model& model() const { return model_; }

    /// By its number among those that `view` has listed. To enter a recipe is to apply only its first rule.
    void take(std::size_t number, bool enters);
    void take_at_random(std::uint64_t count, std::mt19937_64& random);
    /// Goes back, or forward again, to where the run has so many steps.
    void go_to_step(std::size_t length);
    void go_to_visited(std::size_t state);
    void restart(std::size_t initial);
    /// After a limit has cut a request short, goes back to the step that the page shows.
    void recover() { replay(shown_length_); }
    /// Says in a sentence what came of it.
    std::string go_to_goal(Goal goal, std::mt19937_64& random);
    /// Takes the steps of another run, under other rules, for as long as there are like ones. Says how far it came.
    std::string imitate(const LiveRun& earlier);

    /// What the page shows of it.
    [[nodiscard]] Json view(const std::vector<LanguagePage>& languages);
    [[nodiscard]] std::string explanation(const std::string& subject, const std::vector<std::string>& assignments);
    /// The run as `graft simulate --replay` reads it, or as a page.
    [[nodiscard]] std::string saved(bool as_page, const std::string& command_line);

private:
    /// Only so many are drawn. The others are counted.
    struct Visited {
        Walk walk;
        bool is_final = false;
        std::vector<std::string> errors;
    };

    /// Starts again, and takes that many steps of `whole_`.
    void replay(std::size_t length);
    /// Goes on along `whole_` until the run has that length, and keeps the graph before the last step.
    void go_on(std::size_t length);
    /// The session's last step is new.
    void adopt_step(HostGraph before);
    void note_visit();
    /// The steps after the first `length` are new.
    void adopt_new_steps(std::size_t length);
    [[nodiscard]] ShownModel shown(const Outlook& outlook);
    [[nodiscard]] Json visited_json(const Outlook& outlook);

    Model model_;
    Limits search_limits_;
    Session session_;
    std::size_t shown_length_ = 0;
    Walk whole_;  ///< The choices and labels of the session's steps, and then of those that were taken back.
    HostGraph graph_before_;
    std::vector<Offer> offers_;

    std::map<std::string, std::size_t> numbers_;  ///< Of the visited states, by their keys.
    std::vector<Visited> visited_;
    std::set<std::tuple<std::size_t, std::string, std::size_t>> transitions_;
    std::vector<std::optional<std::size_t>> path_;  ///< The state after each number of steps; none inside a recipe.
};

}  // namespace graft
