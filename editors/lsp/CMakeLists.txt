graft_library(editors/lsp USES graft::rules PRIVATE Boost::headers fmt::fmt nlohmann_json::nlohmann_json)
