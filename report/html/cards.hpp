#pragma once

#include "report/json/json_parts.hpp"
#include "semantics/scoop/report/handlers.hpp"

namespace graft::html {

/// Describes the parts of a state in its language's terms, where the page cannot read those off the graph.
class CardDealer {
public:
    explicit CardDealer(const Grammar& grammar);

    /// Call it for each step from the start on.
    void follow(const Step& step);
    [[nodiscard]] std::vector<Json> cards(const HostGraph& graph) const;

private:
    std::optional<scoop::HandlerWatch> handlers_;
};

}  // namespace graft::html
