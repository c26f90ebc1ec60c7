find_package(CLI11 REQUIRED)

foreach(name ${GRAFT_SEMANTICS})
  string(APPEND includes "#include \"semantics/${name}/front_end.hpp\"\n")
  string(APPEND calls "${name}::front_end(), ")
  list(APPEND languages graft::${name})
endforeach()
configure_file(shipped_front_ends.hpp.in shipped_front_ends.hpp @ONLY)

graft_library(cli USES graft::report graft::front_end
              PRIVATE graft::gxl ${languages} CLI11::CLI11 Boost::headers fmt::fmt TBB::tbb ${CMAKE_DL_LIBS})
target_include_directories(graft_cli PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
# CLI11 takes long to optimise and runs once.
set_source_files_properties(declarer.cpp PROPERTIES COMPILE_OPTIONS -O1
                            COMPILE_DEFINITIONS GRAFT_VERSION="${PROJECT_VERSION}")

add_executable(graft $<TARGET_OBJECTS:graft_cli>)
target_link_libraries(graft PRIVATE graft::cli)
# These paths lead to the MPI module. As RPATH, they also hold where a sanitizer stands in for dlopen.
set_target_properties(graft PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR} BUILD_RPATH "$ORIGIN"
                      INSTALL_RPATH "$ORIGIN/../${CMAKE_INSTALL_LIBDIR}/graft")
target_link_options(graft PRIVATE LINKER:--disable-new-dtags)
