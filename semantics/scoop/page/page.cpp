#include "semantics/scoop/page/page.hpp"

#include "report/model/builder.hpp"
#include "semantics/scoop/report/handlers.hpp"
#include "semantics/scoop/scoop.hpp"

namespace graft::scoop {
namespace {

Json handler_json(const HandlerState& handler) {
    Json json{{"node", handler.node},
              {"name", handler.name},
              {"fields", handler.fields},
              {"locked_by", handler.locked_by},
              {"watches", handler.watches}};
    set_unless_empty(json, "place", handler.stack.empty() ? "" : handler.stack.front().place);
    json["stack"] = json["inbox"] = json["waits"] = Json::array();
    for (const auto& [routine, place] : handler.stack) {
        json["stack"].push_back({{"routine", routine}, {"place", place}});
    }
    for (const auto& [is_subqueue, owner, requests] : handler.inbox) {
        json["inbox"].push_back({{"is_subqueue", is_subqueue}, {"owner", owner}, {"requests", requests}});
    }
    for (const auto& [other, phrase] : handler.waits) {
        json["waits"].push_back({{"process", other}, {"phrase", phrase}});
    }
    return json;
}

class HandlerDescriber final : public ProcessDescriber {
public:
    void follow(const Step& step) override { watch_.follow(step); }

    [[nodiscard]] std::vector<std::string> describe(const HostGraph& graph) const override {
        std::vector<std::string> handlers;
        for (const HandlerState& handler : watch_.handlers(graph)) {
            handlers.push_back(compact(handler_json(handler)));
        }
        return handlers;
    }

private:
    HandlerWatch watch_;
};

}  // namespace

LanguagePage page() {
    return {{"handlers_view.js", "scoop.css"}, embedded, [](const Grammar& grammar) {
                return std::unique_ptr<ProcessDescriber>(is_scoop(grammar) ? std::make_unique<HandlerDescriber>()
                                                                           : nullptr);
            }};
}

}  // namespace graft::scoop
