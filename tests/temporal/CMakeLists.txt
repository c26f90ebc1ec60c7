graft_tests(temporal graft::analysis)
