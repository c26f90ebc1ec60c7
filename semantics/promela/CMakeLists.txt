graft_library(semantics/promela USES graft::front_end PRIVATE fmt::fmt nlohmann_json::nlohmann_json)
graft_embed(promela modules/*.graft page/*.js)
