# What `cmake --install` and the Debian package hold, besides the libraries that graft_library installs.
include(CMakePackageConfigHelpers)

install(TARGETS graft)
install(FILES README.md CHANGELOG.md LICENSE TYPE DOC)
install(DIRECTORY docs examples TYPE DOC PATTERN build EXCLUDE)
install(DIRECTORY editors/vscode DESTINATION ${CMAKE_INSTALL_DATADIR}/graft/editors PATTERN node_modules EXCLUDE)

# The API is these headers and those that they include. docs/install.md lists them.
set(public_headers
    rules/grammar.hpp rules/reader.hpp gxl/read/read.hpp gxl/write/write.hpp engine/explore.hpp engine/simulator.hpp
    analysis/compare.hpp analysis/lts/equivalence.hpp report/json.hpp report/text.hpp workbench/workbench.hpp)
foreach(name ${GRAFT_SEMANTICS})
  list(APPEND public_headers semantics/${name}/front_end.hpp)
endforeach()
install(CODE "
  set(public_headers ${public_headers})
  set(source [[${PROJECT_SOURCE_DIR}]])
  set(staging [[${PROJECT_BINARY_DIR}/installed_headers]])
  set(destination [[${CMAKE_INSTALL_INCLUDEDIR}/graft]])
  include([[${CMAKE_CURRENT_LIST_DIR}/install_headers.cmake]])")

install(CODE "execute_process(COMMAND [[${CMAKE_COMMAND}]] [[-DGRAFT=$<TARGET_FILE:graft>]]
  [[-DOUTPUT=${PROJECT_BINARY_DIR}/graft.1]] -P [[${CMAKE_CURRENT_LIST_DIR}/manual.cmake]] COMMAND_ERROR_IS_FATAL ANY)")
install(FILES ${PROJECT_BINARY_DIR}/graft.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)

# The licences of the code that is compiled in, as NAME=PACKAGE, from the Debian packages that hold it. Other systems
# keep them elsewhere, so scripts/test-package checks that the .deb has them.
set(licensed boost=libboost${Boost_VERSION_MAJOR}.${Boost_VERSION_MINOR}-dev cereal=libcereal-dev cli11=libcli11-dev
    cadical=libcadical-dev
    cpp-httplib=libcpp-httplib-dev fmt=libfmt-dev nlohmann-json=nlohmann-json3-dev onetbb=libtbb-dev xxhash=libxxhash-dev)
set(licence_folder ${CMAKE_INSTALL_DOCDIR}/licences)
if(EXISTS ${GRAFT_VIZ_JS})
  list(APPEND licensed graphviz=graphviz expat=libexpat1)
  install(FILES report/html/viz.js.txt DESTINATION ${licence_folder})
endif()
foreach(entry ${licensed})
  string(REGEX MATCH "(.*)=(.*)" entry ${entry})
  install(FILES /usr/share/doc/${CMAKE_MATCH_2}/copyright DESTINATION ${licence_folder} RENAME ${CMAKE_MATCH_1}.txt OPTIONAL)
endforeach()

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/graft)
write_basic_package_version_file(graftConfigVersion.cmake COMPATIBILITY SameMinorVersion)
install(EXPORT graftTargets NAMESPACE graft:: DESTINATION ${package_folder})
install(FILES cmake/graftConfig.cmake ${PROJECT_BINARY_DIR}/graftConfigVersion.cmake DESTINATION ${package_folder})

set(CPACK_GENERATOR DEB)
set(CPACK_SOURCE_GENERATOR "")
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_CONTACT "The graft maintainers")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "explores and compares semantics that are written as graph rules")
set(CPACK_PACKAGE_DESCRIPTION "The command, its manual and examples, and the C++ libraries with their headers.")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_PACKAGE_DEPENDS cpp)
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "graphviz, libcpp-httplib0.11")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "openmpi-bin, libfmt-dev, libpugixml-dev, libre2-dev, libtbb-dev, libzip-dev, pkg-config")
configure_file(cmake/package_dependencies.cmake.in package_dependencies.cmake @ONLY)
set(CPACK_PROJECT_CONFIG_FILE ${PROJECT_BINARY_DIR}/package_dependencies.cmake)
include(CPack)
