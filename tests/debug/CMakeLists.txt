graft_tests(debug graft::analysis oracle)
