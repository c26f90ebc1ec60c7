find_package(pugixml REQUIRED)

graft_library(semantics/scoop USES graft::front_end PRIVATE pugixml::pugixml)

# The rule modules and the Eiffel library are part of the binary.
file(GLOB texts CONFIGURE_DEPENDS modules/*.graft library/*.e)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${texts})
set(entries "")
foreach(path ${texts})
  get_filename_component(name ${path} NAME)
  file(READ ${path} text)
  string(APPEND entries "{\"${name}\", R\"embedded(${text})embedded\"},\n")
endforeach()
configure_file(embedded.cpp.in embedded.cpp @ONLY)
target_sources(graft_scoop PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/embedded.cpp)
