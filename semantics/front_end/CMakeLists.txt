graft_library(semantics/front_end USES graft::report PRIVATE Boost::headers)
