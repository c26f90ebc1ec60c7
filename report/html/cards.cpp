#include "report/html/cards.hpp"

#include "semantics/scoop/scoop.hpp"

namespace graft::html {
namespace {

Json handler_json(const scoop::HandlerState& handler) {
    Json json{{"node", handler.node},
              {"name", handler.name},
              {"fields", handler.fields},
              {"locked_by", handler.locked_by},
              {"watches", handler.watches}};
    json["stack"] = json["inbox"] = json["waits"] = Json::array();
    for (const auto& [routine, place] : handler.stack) {
        json["stack"].push_back({{"routine", routine}, {"place", place}});
    }
    for (const auto& [is_subqueue, owner, requests] : handler.inbox) {
        json["inbox"].push_back({{"is_subqueue", is_subqueue}, {"owner", owner}, {"requests", requests}});
    }
    for (const auto& [other, phrase] : handler.waits) {
        json["waits"].push_back({{"handler", other}, {"phrase", phrase}});
    }
    return json;
}

}  // namespace

CardDealer::CardDealer(const Grammar& grammar) {
    if (scoop::is_scoop(grammar)) {
        handlers_.emplace();
    }
}

void CardDealer::follow(const Step& step) {
    if (handlers_) {
        handlers_->follow(step);
    }
}

std::vector<Json> CardDealer::cards(const HostGraph& graph) const {
    std::vector<Json> cards;
    if (handlers_) {
        for (const scoop::HandlerState& handler : handlers_->handlers(graph)) {
            cards.push_back(handler_json(handler));
        }
    }
    return cards;
}

}  // namespace graft::html
