graft_library(semantics/interaction USES graft::front_end PRIVATE Boost::headers TBB::tbb fmt::fmt nlohmann_json::nlohmann_json)
graft_embed(interaction modules/*.graft page/*)
