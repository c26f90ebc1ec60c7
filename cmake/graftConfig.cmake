# The libraries are static, so their users link what they link.
include(CMakeFindDependencyMacro)
find_dependency(fmt)
find_dependency(TBB)
find_dependency(pugixml)
find_dependency(PkgConfig)
pkg_check_modules(libzip QUIET IMPORTED_TARGET libzip)
if(NOT libzip_FOUND)
  set(graft_FOUND FALSE)
  set(graft_NOT_FOUND_MESSAGE "graft needs the development files of libzip")
  return()
endif()

include(${CMAKE_CURRENT_LIST_DIR}/graftTargets.cmake)
