cmake_minimum_required(VERSION 3.25)
project(round_table LANGUAGES CXX)

set(GRAFT_URL "" CACHE STRING "A git URL to build graft from, in place of an installed one")
set(GRAFT_TAG main CACHE STRING "Its branch, tag or commit")

if(GRAFT_URL)
  include(FetchContent)
  FetchContent_Declare(graft GIT_REPOSITORY ${GRAFT_URL} GIT_TAG ${GRAFT_TAG})
  FetchContent_MakeAvailable(graft)
else()
  find_package(graft 0.1 REQUIRED)
endif()

add_executable(round_table round_table.cpp)
target_link_libraries(round_table PRIVATE graft::engine)

add_executable(compare_semantics compare_semantics.cpp)
target_link_libraries(compare_semantics PRIVATE graft::workbench)
