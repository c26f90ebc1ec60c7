find_package(nlohmann_json REQUIRED)

graft_library(report USES graft::analysis graft::interaction PRIVATE Boost::headers nlohmann_json::nlohmann_json fmt::fmt)
