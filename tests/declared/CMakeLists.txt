graft_tests(declared graft::declared)
