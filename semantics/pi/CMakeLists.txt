graft_library(semantics/pi USES graft::front_end PRIVATE fmt::fmt nlohmann_json::nlohmann_json)
graft_embed(pi modules/*.graft page/*)
