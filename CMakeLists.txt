cmake_minimum_required(VERSION 3.25)
project(graft VERSION 0.1.0 LANGUAGES CXX)

option(GRAFT_PROGRAM "Build and install the graft command, and not only the libraries" ${PROJECT_IS_TOP_LEVEL})
option(GRAFT_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
option(GRAFT_WERROR "Treat warnings as errors" OFF)
option(GRAFT_SANITIZE "Build with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG")
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
add_compile_options(-Wall -Wextra -Wno-missing-field-initializers $<$<BOOL:${GRAFT_WERROR}>:-Werror>)
if(CMAKE_UNITY_BUILD AND CMAKE_CXX_COMPILER_ID STREQUAL GNU)
  add_compile_options(-Wno-subobject-linkage)  # GCC takes the sources that a unity build includes for headers.
endif()
if(GRAFT_SANITIZE)
  # The checks left out are made at every access, and double the time. AddressSanitizer reports a null pointer too.
  add_compile_options(-fsanitize=address,undefined -fno-sanitize=null,alignment,object-size,vptr
                      $<$<CXX_COMPILER_ID:Clang>:-fno-sanitize=function> -fno-sanitize-recover=all)
  add_link_options(-fsanitize=address,undefined)
endif()

find_package(Boost REQUIRED)
find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(TBB REQUIRED)

# The shipped languages, each a folder in semantics/.
set(GRAFT_SEMANTICS scoop interaction promela aut nets pi)

include(GNUInstallDirs)
include(cmake/library.cmake)
add_subdirectory(base)
add_subdirectory(rules)
add_subdirectory(gxl)
add_subdirectory(engine)
add_subdirectory(analysis)
add_subdirectory(report)
foreach(name front_end declared ${GRAFT_SEMANTICS})
  add_subdirectory(semantics/${name})
endforeach()
add_subdirectory(workbench)
if(GRAFT_PROGRAM)
  add_subdirectory(editors/lsp)
  add_subdirectory(cli)
  add_subdirectory(http)
  add_subdirectory(mpi)
  include(cmake/install.cmake)
endif()

if(GRAFT_SANITIZE)
  # Elsewhere, optimising takes longer than it saves the tests.
  target_compile_options(graft_engine PRIVATE -O1)
endif()

if(GRAFT_PROGRAM AND GRAFT_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
