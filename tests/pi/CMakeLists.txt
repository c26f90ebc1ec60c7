graft_tests(pi graft::pi fmt::fmt)
set_source_files_properties(naive.cpp PROPERTIES COMPILE_OPTIONS -O1)  # It runs for longer than it compiles.
