find_package(pugixml REQUIRED)
graft_tests(gxl graft::gxl graft::engine pugixml::pugixml PkgConfig::libzip)
