find_package(pugixml REQUIRED)

graft_library(semantics/scoop USES graft::front_end PRIVATE Boost::headers pugixml::pugixml fmt::fmt nlohmann_json::nlohmann_json)
graft_embed(scoop modules/*.graft library/*.e page/*.js page/*.css)
