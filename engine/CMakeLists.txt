find_package(cereal REQUIRED)

graft_library(engine USES graft::rules PRIVATE Boost::headers cereal::cereal TBB::tbb)
# As one translation unit, the hot path is inlined across files.
if(NOT CMAKE_BUILD_TYPE STREQUAL Separate)
  set_target_properties(graft_engine PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
endif()
