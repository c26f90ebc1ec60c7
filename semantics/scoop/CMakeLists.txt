find_package(pugixml REQUIRED)

graft_library(semantics/scoop USES graft::front_end PRIVATE pugixml::pugixml)
graft_embed(scoop modules/*.graft library/*.e)
