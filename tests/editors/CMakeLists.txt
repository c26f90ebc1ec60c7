# The grammar is tested with the tokeniser of Visual Studio Code. The tests fetch it, so that the build needs no npm.
add_test(NAME editors.packages
         COMMAND npm install --prefix . --no-save --prefer-offline --ignore-scripts --no-audit --no-fund
                 --no-update-notifier --loglevel=error vscode-textmate@9.2.0 vscode-oniguruma@2.0.1)
add_test(NAME editors COMMAND node ${CMAKE_CURRENT_SOURCE_DIR}/editors.test.cjs)
set_tests_properties(editors.packages PROPERTIES FIXTURES_SETUP editor_packages)
set_tests_properties(editors PROPERTIES FIXTURES_REQUIRED editor_packages
                     ENVIRONMENT "GRAFT=$<TARGET_FILE:graft>;NODE_PATH=${CMAKE_CURRENT_BINARY_DIR}/node_modules")

add_test(NAME editors.neovim COMMAND nvim --headless --clean -n -i NONE -S ${CMAKE_CURRENT_SOURCE_DIR}/neovim_test.lua)
set_tests_properties(editors.neovim PROPERTIES
                     ENVIRONMENT "GRAFT=$<TARGET_FILE:graft>;GRAFT_SOURCE_DIR=${PROJECT_SOURCE_DIR}")
