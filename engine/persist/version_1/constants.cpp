#include "engine/persist/version_1/constants.hpp"

#include <algorithm>
#include <unordered_map>

namespace graft::engine::version_1 {
namespace {

constexpr int refinement_rounds = 4;

/// Per fact, a hash of its label and of the surroundings of its node. Of the values under the `hidden` labels, only
/// the `known` ones count.
std::vector<std::uint64_t> places_of(const PlainState& facts, const std::set<LabelId>& hidden,
                                     const std::set<Word>& known) {
    std::unordered_map<NodeId, std::uint64_t> colours;
    for (int round = 0; round < refinement_rounds; ++round) {
        std::unordered_map<NodeId, std::uint64_t> refined;
        for (const Fact& fact : facts) {
            Word end = fact.target;
            if (fact.leads_to_node()) {
                refined[node_of(end)] += scatter(scatter(~Word{fact.label}) + colours[fact.node]);
                end = colours[node_of(end)];
            } else if (hidden.contains(fact.label) && !known.contains(end) &&
                       (is_in_table(end) || is_unknown_constant(end))) {
                end = nothing;
            }
            refined[fact.node] += scatter(scatter(fact.label) + end);
        }
        colours = std::move(refined);
    }
    std::vector<std::uint64_t> places;
    std::ranges::transform(facts, std::back_inserter(places),
                           [&](const Fact& fact) { return scatter(colours[fact.node] + fact.label); });
    return places;
}

}  // namespace

std::optional<Constants> match_constants(PlainState state, const PlainState& model, Constants known) {
    for (;;) {
        std::set<LabelId> hidden;
        for (Fact& fact : state) {
            if (const auto value = known.find(fact.target); value != known.end()) {
                fact.target = value->second;
            } else if (is_unknown_constant(fact.target)) {
                hidden.insert(fact.label);
            }
        }
        if (hidden.empty()) {
            return known;
        }
        std::set<Word> taken;
        std::ranges::for_each(known, [&](const auto& constant) { taken.insert(constant.second); });

        std::map<std::uint64_t, std::set<Word>> values_at;
        const std::vector<std::uint64_t> model_places = places_of(model, hidden, taken);
        for (std::size_t index = 0; index < model.size(); ++index) {
            if (is_in_table(model[index].target) && !taken.contains(model[index].target)) {
                values_at[model_places[index]].insert(model[index].target);
            }
        }
        std::map<Word, std::set<Word>> candidates;
        const std::vector<std::uint64_t> places = places_of(state, hidden, taken);
        for (std::size_t index = 0; index < state.size(); ++index) {
            if (is_unknown_constant(state[index].target)) {
                const std::set<Word>& here = values_at[places[index]];
                std::erase_if(candidates.try_emplace(state[index].target, here).first->second,
                              [&](Word value) { return !here.contains(value); });
            }
        }
        // Where several values fit, the first constant gets the one that this release numbers first.
        const bool must_guess =
            std::ranges::none_of(candidates, [](const auto& one) { return one.second.size() == 1; });
        for (const auto& [constant, values] : candidates) {
            if (values.empty()) {
                return {};
            }
            if (values.size() == 1 || (must_guess && constant == candidates.begin()->first)) {
                known[constant] = std::ranges::min(values, {}, payload_of);
            }
        }
    }
}

}  // namespace graft::engine::version_1
