# The grammar is tested with the tokeniser of Visual Studio Code.
find_program(NPM npm REQUIRED)
find_program(NODE node REQUIRED)
add_custom_command(
  OUTPUT node_modules/vscode-textmate/package.json
  COMMAND ${NPM} install --prefix . --no-save --prefer-offline --ignore-scripts --no-audit --no-fund --no-update-notifier
          --loglevel=error vscode-textmate@9.2.0 vscode-oniguruma@2.0.1
  VERBATIM)
add_custom_target(editors_tests ALL DEPENDS node_modules/vscode-textmate/package.json)
add_test(NAME editors COMMAND ${NODE} ${CMAKE_CURRENT_SOURCE_DIR}/editors.test.cjs)
set_tests_properties(editors PROPERTIES
                     ENVIRONMENT "GRAFT=$<TARGET_FILE:graft>;NODE_PATH=${CMAKE_CURRENT_BINARY_DIR}/node_modules")
