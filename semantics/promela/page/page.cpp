#include "semantics/promela/page/page.hpp"

#include "report/model/builder.hpp"
#include "semantics/promela/front_end.hpp"
#include "semantics/promela/snapshot.hpp"

namespace graft::promela {
namespace {

class SnapshotDescriber final : public ProcessDescriber {
public:
    void follow(const Step& /*step*/) override {}

    [[nodiscard]] std::vector<std::string> describe(const HostGraph& graph) const override {
        const Snapshot state(graph);
        std::map<std::string, Json::array_t> variables_of;
        for (const auto& [key, entry] : state.values()) {
            variables_of[entry.owner].push_back(Json::array({entry.name, entry.value}));
        }
        std::vector<std::string> descriptions{compact({{"node", ""}, {"order", 0}, {"variables", variables_of[""]}})};
        for (const Snapshot::Position& at : state.positions()) {
            Json json{{"node", at.node},        {"name", at.process}, {"order", descriptions.size()},
                      {"waits", Json::array()}, {"next", at.offers},  {"variables", variables_of[at.process]}};
            set_unless_empty(json, "labels", at.labels);
            set_unless_empty(json, "place", at.offers.empty() ? "" : at.place);
            if (!at.is_at_rest) {
                const std::string fault = state.place_of_fault();
                json["status"] = fault.empty() ? "inside an atomic sequence" : "fails at " + fault;
            }
            descriptions.push_back(compact(json));
        }
        return descriptions;
    }
};

}  // namespace

LanguagePage page() {
    return {{"processes_view.js"}, embedded, [](const Grammar& grammar) {
                return std::unique_ptr<ProcessDescriber>(
                    front_end().owns(grammar) ? std::make_unique<SnapshotDescriber>() : nullptr);
            }};
}

}  // namespace graft::promela
