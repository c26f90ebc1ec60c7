#include "engine/space/one_start.hpp"

#include <deque>

#include "engine/search/sequential.hpp"
#include "engine/space/machine_space.hpp"

namespace graft {
namespace {

class OneStartExpander : public Expander {
public:
    OneStartExpander(std::unique_ptr<Expander> whole, std::size_t initial)
        : whole_(std::move(whole)), initial_(initial) {}

    void add_initial_states(Expansions& out) override {
        Expansions all;
        whole_->add_initial_states(all);
        out.add_step(all.steps.at(initial_), all.key(initial_));
    }
    void expand(std::string_view key, Extent extent, Expansions& out) override { whole_->expand(key, extent, out); }
    [[nodiscard]] PhaseTimes times() const override { return whole_->times(); }

private:
    std::unique_ptr<Expander> whole_;
    std::size_t initial_;
};

class OneStartSpace : public StateSpace {
public:
    OneStartSpace(const Machine& machine, std::size_t initial)
        : StateSpace(machine), whole_(machine), initial_(initial) {}

    [[nodiscard]] std::unique_ptr<Expander> expander(const Request& request,
                                                     const engine::Watchdog& watchdog) const override {
        return std::make_unique<OneStartExpander>(whole_.expander(request, watchdog), initial_);
    }

private:
    engine::MachineSpace whole_;
    std::size_t initial_;
};

}  // namespace

Exploration explore_from(const Machine& machine, std::size_t initial, const Limits& limits) {
    const OneStartSpace space(machine, initial);
    const ExploreOptions options{.threads = 1, .limits = limits};
    engine::SequentialSearch search(space, options);
    std::deque<engine::SequentialSearch::Found> queue;
    std::ranges::copy(search.start(), std::back_inserter(queue));
    for (; !queue.empty() && !search.committer().has_stopped(); queue.pop_front()) {
        std::ranges::copy(search.expand(queue.front()), std::back_inserter(queue));
    }
    const engine::Watchdog off_duty(Limits{});  // No limit on memory may refuse what reporting needs.
    return search.finish();
}

}  // namespace graft
