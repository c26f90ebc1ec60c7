# graft_library(FOLDER [USES target...] [PRIVATE target...]) builds the sources below FOLDER as graft::NAME.
# Each library gets an include root that holds its own folder alone, so an include against the layering fails.
function(graft_library folder)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "USES;PRIVATE")
  get_filename_component(name ${folder} NAME)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/${folder}/*.cpp)

  set(root ${PROJECT_BINARY_DIR}/include/${name})
  get_filename_component(parent ${root}/graft/${folder} DIRECTORY)
  file(MAKE_DIRECTORY ${parent})
  file(CREATE_LINK ${PROJECT_SOURCE_DIR}/${folder} ${root}/graft/${folder} SYMBOLIC)

  add_library(graft_${name} STATIC ${sources})
  add_library(graft::${name} ALIAS graft_${name})
  target_include_directories(graft_${name} PUBLIC $<BUILD_INTERFACE:${root}>)
  target_compile_features(graft_${name} PUBLIC cxx_std_20)
  target_link_libraries(graft_${name} PUBLIC ${arg_USES} PRIVATE ${arg_PRIVATE})
endfunction()
