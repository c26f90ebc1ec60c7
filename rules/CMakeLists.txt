graft_library(rules USES graft::base PRIVATE Boost::headers fmt::fmt)
