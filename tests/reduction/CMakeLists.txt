graft_tests(reduction oracle graft::workbench)
target_sources(reduction_tests PRIVATE ../flat/behaviour.cpp ../flat/models.cpp)
