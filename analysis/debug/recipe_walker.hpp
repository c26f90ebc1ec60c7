#pragma once

#include <functional>

#include "engine/simulator.hpp"

namespace graft::debug {

/// Steps of single rules, from the state that is being explained.
using RulePath = std::vector<RuleStep>;

/// A call that the control program has at the end of a path.
struct CallSite {
    RulePath path;
    ControlCall call;
    std::vector<RuleStep> steps;
    std::vector<std::string> overruled_by;  ///< If it is not tried: the rules and recipes that succeed before it.
};

struct DeadEnd {
    enum class Kind : std::uint8_t { stuck, endless, removed };

    Kind kind = Kind::stuck;
    std::vector<CallSite> sites;  ///< The calls that fail there.
};

/// Looks into the recipes that start in a simulator's state. It moves the simulator, and moves it back when it ends.
class RecipeWalker {
public:
    /// The flags say which rounds of that state count: those of a recipe under path, and those after it.
    RecipeWalker(Simulator& simulator, bool within_recipe, bool after_recipe)
        : simulator_(simulator), within_recipe_(within_recipe), after_recipe_(after_recipe) {}
    RecipeWalker(const RecipeWalker&) = delete;
    RecipeWalker& operator=(const RecipeWalker&) = delete;
    ~RecipeWalker() { go({}); }

    [[nodiscard]] HostGraph graph_at(const RulePath& path);
    /// Beyond the state itself, only those within its recipes. Their paths are left empty.
    [[nodiscard]] std::vector<CallSite> sites_at(const RulePath& path);
    /// The wanted calls here and within the recipes, nearest first.
    [[nodiscard]] std::vector<CallSite> search(const std::function<bool(const ControlCall&)>& is_wanted);
    /// Whether a step of the state goes through the procedure.
    [[nodiscard]] bool enters(const Step& step, const std::string& procedure);
    /// Whether `search` left some inner states out.
    [[nodiscard]] bool gave_up() const { return gave_up_; }
    /// Follows one run from a path whose last step cannot finish.
    [[nodiscard]] DeadEnd follow_to_dead_end(RulePath path);

private:
    void go(const RulePath& path);

    Simulator& simulator_;
    bool within_recipe_;
    bool after_recipe_;
    std::vector<std::size_t> taken_;
    bool gave_up_ = false;
};

}  // namespace graft::debug
