# The naive reference and the generators, which other suites use too.
file(GLOB reference CONFIGURE_DEPENDS reference/*.cpp)
add_library(oracle STATIC ${reference})
target_include_directories(oracle PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(oracle PUBLIC graft::rules PRIVATE Boost::headers)
target_compile_options(oracle PRIVATE -O1)

graft_tests(oracle oracle graft::engine fmt::fmt)
