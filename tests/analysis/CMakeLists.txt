graft_tests(analysis graft::analysis)
