graft_library(engine USES graft::rules PRIVATE Boost::headers TBB::tbb)
