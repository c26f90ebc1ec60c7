find_package(doctest REQUIRED)

add_library(doctest_main OBJECT main.cpp)
target_link_libraries(doctest_main PUBLIC doctest::doctest)
target_compile_features(doctest_main PUBLIC cxx_std_20)

# graft_tests(FOLDER target...) builds the sources in tests/FOLDER as the test program FOLDER_tests.
function(graft_tests folder)
  file(GLOB sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/tests/${folder}/*.cpp)
  add_executable(${folder}_tests ${sources})
  target_link_libraries(${folder}_tests PRIVATE doctest_main ${ARGN})
  target_compile_definitions(${folder}_tests PRIVATE GRAFT_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
  target_compile_options(${folder}_tests PRIVATE -O0)  # They compile for longer than they run.
  add_test(NAME ${folder} COMMAND ${folder}_tests)
endfunction()

file(GLOB suites CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(suite ${suites})
  get_filename_component(folder ${suite} DIRECTORY)
  add_subdirectory(${folder})
endforeach()
