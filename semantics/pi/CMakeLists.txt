graft_library(semantics/pi USES graft::front_end PRIVATE fmt::fmt)
graft_embed(pi modules/*.graft)
