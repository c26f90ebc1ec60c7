cmake_minimum_required(VERSION 3.25)
project(graft VERSION 0.1.0 LANGUAGES CXX)

option(GRAFT_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
option(GRAFT_WERROR "Treat warnings as errors" OFF)

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG")
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
add_compile_options(-Wall -Wextra -Wno-missing-field-initializers $<$<BOOL:${GRAFT_WERROR}>:-Werror>)

find_package(Boost REQUIRED)
find_package(fmt REQUIRED)
find_package(TBB REQUIRED)

include(cmake/library.cmake)
add_subdirectory(rules)
# A folder joins the build once it has a CMakeLists.txt.
foreach(folder gxl engine analysis semantics/scoop report cli)
  if(EXISTS ${PROJECT_SOURCE_DIR}/${folder}/CMakeLists.txt)
    add_subdirectory(${folder})
  endif()
endforeach()

if(GRAFT_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
