find_package(nlohmann_json REQUIRED)

graft_library(report USES graft::analysis
              PRIVATE graft::scoop Boost::headers nlohmann_json::nlohmann_json fmt::fmt)

# The page of --html: its own scripts and styles, and Graphviz from npm, as one file within the library.
find_program(NPM npm REQUIRED)
find_program(NODE node REQUIRED)
set(html ${CMAKE_CURRENT_SOURCE_DIR}/html)
set(graphviz ${CMAKE_CURRENT_BINARY_DIR}/node_modules/@viz-js/viz/dist/viz-global.js)
set(page ${CMAKE_CURRENT_BINARY_DIR}/page_template.cpp)
file(GLOB page_sources CONFIGURE_DEPENDS ${html}/page/*)
add_custom_command(
  OUTPUT ${graphviz}
  COMMAND ${CMAKE_COMMAND} -E copy ${html}/package.json ${html}/package-lock.json .
  COMMAND ${NPM} ci --prefer-offline --ignore-scripts --no-audit --no-fund --no-update-notifier --loglevel=error
  COMMAND ${CMAKE_COMMAND} -E touch_nocreate ${graphviz}
  DEPENDS ${html}/package-lock.json
  VERBATIM)
add_custom_command(
  OUTPUT ${page}
  COMMAND ${NODE} ${html}/bundle.mjs ${html}/page ${graphviz} ${page}
  DEPENDS ${html}/bundle.mjs ${page_sources} ${graphviz}
  VERBATIM)
target_sources(graft_report PRIVATE ${page})
