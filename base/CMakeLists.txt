graft_library(base PRIVATE Boost::headers fmt::fmt)
