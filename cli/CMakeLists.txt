find_package(CLI11 REQUIRED)

graft_library(cli USES graft::workbench PRIVATE graft::lsp Boost::headers CLI11::CLI11 fmt::fmt ${CMAKE_DL_LIBS})
# CLI11 takes long to optimise and runs once.
set_source_files_properties(options/declarer.cpp PROPERTIES COMPILE_OPTIONS -O1
                            COMPILE_DEFINITIONS GRAFT_VERSION="${PROJECT_VERSION}")

add_executable(graft $<TARGET_OBJECTS:graft_cli>)
target_link_libraries(graft PRIVATE graft::cli)
# These paths lead to the modules for MPI and HTTP. As RPATH, they also hold where a sanitizer stands in for dlopen.
set_target_properties(graft PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR} BUILD_RPATH "$ORIGIN"
                      INSTALL_RPATH "$ORIGIN/../${CMAKE_INSTALL_LIBDIR}/graft")
target_link_options(graft PRIVATE LINKER:--disable-new-dtags)
