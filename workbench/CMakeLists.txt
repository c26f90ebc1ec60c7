find_package(pugixml REQUIRED)

foreach(name ${GRAFT_SEMANTICS})
  string(APPEND includes "#include \"semantics/${name}/front_end.hpp\"\n")
  string(APPEND calls "${name}::front_end(), ")
  list(APPEND languages graft::${name})
endforeach()
configure_file(load/shipped_front_ends.hpp.in shipped_front_ends.hpp @ONLY)

graft_library(workbench USES graft::report graft::front_end graft::declared
              PRIVATE graft::gxl ${languages} Boost::headers fmt::fmt nlohmann_json::nlohmann_json pugixml::pugixml TBB::tbb)
target_include_directories(graft_workbench PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
