find_package(pugixml REQUIRED)

graft_library(semantics/nets USES graft::front_end PRIVATE pugixml::pugixml Boost::headers fmt::fmt)
graft_embed(nets nets.graft nets.extended.graft page/*)
