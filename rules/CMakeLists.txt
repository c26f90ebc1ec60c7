graft_library(rules PRIVATE Boost::headers fmt::fmt)
