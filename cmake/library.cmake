# graft_library(FOLDER [USES target...] [PRIVATE target...]) builds the sources below FOLDER as graft::NAME.
# The sources include each other by their paths in the repository. Other projects put `graft/` before those paths.
function(graft_library folder)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "USES;PRIVATE")
  get_filename_component(name ${folder} NAME)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/${folder}/*.cpp)

  set(root ${PROJECT_BINARY_DIR}/include)
  get_filename_component(parent ${root}/graft/${folder} DIRECTORY)
  file(MAKE_DIRECTORY ${parent})
  file(CREATE_LINK ${PROJECT_SOURCE_DIR}/${folder} ${root}/graft/${folder} SYMBOLIC)

  add_library(graft_${name} STATIC ${sources})
  add_library(graft::${name} ALIAS graft_${name})
  target_include_directories(graft_${name} PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}> $<BUILD_INTERFACE:${root}>)
  target_compile_features(graft_${name} PUBLIC cxx_std_20)
  # An installed library has no more use for those that are headers only.
  list(TRANSFORM arg_PRIVATE REPLACE "^(Boost::headers|cereal::cereal|nlohmann_json::.*)$" "$<BUILD_INTERFACE:\\1>")
  target_link_libraries(graft_${name} PUBLIC ${arg_USES} PRIVATE ${arg_PRIVATE})

  if(NOT GRAFT_PROGRAM)
    set_target_properties(graft_${name} PROPERTIES EXCLUDE_FROM_ALL ON)
  elseif(NOT name MATCHES "^(cli|lsp)$")
    set_target_properties(graft_${name} PROPERTIES EXPORT_NAME ${name})
    install(TARGETS graft_${name} EXPORT graftTargets INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
  endif()
endfunction()

# graft_embed(NAME pattern...) makes files part of the library NAME, as graft::NAME::embedded(file).
function(graft_embed name)
  file(GLOB texts CONFIGURE_DEPENDS ${ARGN})
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${texts})
  file(RELATIVE_PATH folder ${PROJECT_SOURCE_DIR} ${CMAKE_CURRENT_SOURCE_DIR})
  set(entries "")
  foreach(path ${texts})
    get_filename_component(file ${path} NAME)
    file(READ ${path} text)
    string(APPEND entries "{\"${file}\", R\"embedded(${text})embedded\"},\n")
  endforeach()
  configure_file(${PROJECT_SOURCE_DIR}/cmake/embedded.cpp.in embedded.cpp @ONLY)
  target_sources(graft_${name} PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/embedded.cpp)
endfunction()
