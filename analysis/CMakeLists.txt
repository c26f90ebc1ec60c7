# CaDiCaL comes only as a static library. A copy is installed beside graft's, so that their users need no package for it.
find_library(GRAFT_CADICAL libcadical.a REQUIRED)
set(installed_cadical ${CMAKE_INSTALL_LIBDIR}/graft)
if(GRAFT_PROGRAM)
  install(FILES ${GRAFT_CADICAL} DESTINATION ${installed_cadical})
endif()

graft_library(analysis USES graft::engine
              PRIVATE Boost::headers fmt::fmt TBB::tbb $<BUILD_INTERFACE:${GRAFT_CADICAL}>
                      $<INSTALL_INTERFACE:$<INSTALL_PREFIX>/${installed_cadical}/libcadical.a>)
