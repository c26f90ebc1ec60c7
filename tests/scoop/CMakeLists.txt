graft_tests(scoop graft::scoop graft::gxl fmt::fmt)
