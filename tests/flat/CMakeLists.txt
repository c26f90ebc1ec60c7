graft_tests(flat oracle graft::promela graft::nets TBB::tbb)
