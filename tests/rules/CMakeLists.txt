graft_tests(rules graft::rules graft::engine)
