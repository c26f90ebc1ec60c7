graft_library(semantics/promela USES graft::front_end PRIVATE fmt::fmt)
graft_embed(promela modules/*.graft)
