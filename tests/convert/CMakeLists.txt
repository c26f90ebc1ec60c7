graft_tests(convert graft::engine graft::gxl oracle)
