#include "engine/one_path.hpp"

#include <numeric>
#include <random>

#include "base/hash.hpp"
#include "engine/search/sequential.hpp"
#include "engine/space/machine_space.hpp"

namespace graft {
namespace {

class FunctionSink : public engine::SuccessorSink {
public:
    explicit FunctionSink(std::function<bool(const engine::Successor&)> accept) : accept_(std::move(accept)) {}
    bool accept(const engine::Successor& successor) override { return accept_(successor); }

private:
    std::function<bool(const engine::Successor&)> accept_;
};

}  // namespace

/// Works out the keys of only the steps that it takes.
class OnePathSearch::StepsUntilNew : public engine::MachineExpander {
public:
    StepsUntilNew(OnePathSearch& search, const engine::MachineSpace& space, const StateSpace::Request& request,
                  const engine::Watchdog& watchdog)
        : MachineExpander(space, request, watchdog),
          search_(search),
          random_(search.seed_.value_or(0)),
          needs_routes_(request.detail.texts &&
                        std::ranges::any_of(space.machine().grammar().rules,
                                            [](const Rule& rule) { return !rule.output.empty(); })) {}

protected:
    bool offer_steps(SuccessorSink& sink, const engine::Stepper::Mode& mode, Extent /*extent*/) override {
        sink_ = &sink;
        mode_ = mode;
        mode_.with_keys = false;
        mode_.with_routes = needs_routes_;
        has_new_ = search_.has_left_steps_ = false;
        search_.seed_ ? offer_at_random() : offer_in_order();
        return false;
    }

private:
    void expand_with(std::function<bool(const engine::Successor&)> accept) {
        FunctionSink sink(std::move(accept));
        stepper().expand(sink, mode_);
    }

    void offer(engine::Successor successor) {
        if (!successor.is_loop) {
            // The end of a recipe has its key already, and the graph is not there any more.
            const bool is_rule = successor.action < stepper().workspace().program.grammar.rules.size();
            successor.key = is_rule ? stepper().workspace().key(*successor.control) : successor.key;
            has_new_ = !search_.is_known_(successor.key);
        }
        sink_->accept(successor);
    }

    void offer_in_order() {
        expand_with([&](const engine::Successor& successor) {
            search_.has_left_steps_ = has_new_ && !successor.is_loop;
            if (!search_.has_left_steps_) {
                offer(successor);
            }
            return !search_.has_left_steps_;
        });
    }

    void offer_at_random() {
        std::vector<std::size_t> untried;
        expand_with([&](const engine::Successor& successor) {
            successor.is_loop ? offer(successor) : untried.push_back(untried.size());
            return true;
        });
        const bool has_steps = !untried.empty();
        for (std::ranges::shuffle(untried, random_); !has_new_ && !untried.empty(); untried.pop_back()) {
            std::size_t skipped = untried.back();
            expand_with([&](const engine::Successor& successor) {
                const bool is_chosen = !successor.is_loop && skipped-- == 0;
                if (is_chosen) {
                    offer(successor);
                }
                return !is_chosen;
            });
        }
        search_.has_left_steps_ = !untried.empty();
        if (has_steps && !search_.has_left_steps_) {  // Only a whole expansion tells if the state is final.
            expand_with([](const engine::Successor&) { return true; });
        }
    }

    OnePathSearch& search_;
    std::mt19937_64 random_;
    bool needs_routes_;
    SuccessorSink* sink_ = nullptr;
    engine::Stepper::Mode mode_;
    bool has_new_ = false;
};

class OnePathSearch::Space : public engine::MachineSpace {
public:
    Space(const Machine& machine, OnePathSearch& search) : MachineSpace(machine), search_(search) {}

    [[nodiscard]] std::unique_ptr<Expander> expander(const Request& request,
                                                     const engine::Watchdog& watchdog) const override {
        return std::make_unique<StepsUntilNew>(search_, *this, request, watchdog);
    }

private:
    OnePathSearch& search_;
};

Exploration OnePathSearch::run(const Machine& machine, const ExploreOptions& options) {
    const Space space(machine, *this);
    engine::SequentialSearch search(space, options);
    is_known_ = [&](std::string_view key) {
        return search.committer().store().find(key, hash_bytes(key)) != engine::no_state;
    };
    for (auto frontier = search.start(1); !frontier.empty() && !search.committer().has_stopped();) {
        frontier = search.expand(frontier.front());
    }
    return search.finish();
}

}  // namespace graft
