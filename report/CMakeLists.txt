graft_library(report USES graft::analysis PRIVATE Boost::headers nlohmann_json::nlohmann_json fmt::fmt)

# The page lays graphs out with Viz.js, if that is there. `npm ci --prefix report/html` puts it in the default place.
set(GRAFT_VIZ_JS ${CMAKE_CURRENT_SOURCE_DIR}/html/node_modules/@viz-js/viz/dist/viz-global.js
    CACHE FILEPATH "The file viz-global.js of Viz.js, for the graphs in pages")
file(GLOB viz_js CONFIGURE_DEPENDS ${GRAFT_VIZ_JS})
set(packed "")
if(viz_js)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${viz_js})
  execute_process(COMMAND gzip -9n COMMAND base64 INPUT_FILE ${viz_js} OUTPUT_VARIABLE packed COMMAND_ERROR_IS_FATAL ANY)
else()
  message(STATUS "Without Viz.js, pages draw no graphs; see docs/install.md")
endif()
file(CONFIGURE OUTPUT graphviz.base64 CONTENT "@packed@" @ONLY)
graft_embed(report html/page/* ${CMAKE_CURRENT_BINARY_DIR}/graphviz.base64)
