graft_tests(workbench graft::workbench)
