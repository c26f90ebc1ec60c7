graft_library(analysis USES graft::engine PRIVATE Boost::headers fmt::fmt TBB::tbb)
