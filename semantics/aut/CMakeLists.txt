graft_library(semantics/aut USES graft::front_end)
graft_embed(aut aut.graft)
