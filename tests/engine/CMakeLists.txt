graft_tests(engine graft::engine)
