graft_tests(interaction graft::interaction fmt::fmt)
