graft_library(semantics/interaction USES graft::front_end graft::report PRIVATE Boost::headers TBB::tbb fmt::fmt)
graft_embed(interaction modules/*.graft)
