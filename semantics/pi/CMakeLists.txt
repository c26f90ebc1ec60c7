graft_library(semantics/pi USES graft::front_end graft::report PRIVATE fmt::fmt)
graft_embed(pi modules/*.graft)
