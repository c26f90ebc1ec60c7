find_package(pugixml REQUIRED)
# Debian's CMake package for libzip names tools that are packaged apart, so ask pkg-config.
find_package(PkgConfig REQUIRED)
pkg_check_modules(libzip REQUIRED IMPORTED_TARGET GLOBAL libzip)

graft_library(gxl USES graft::rules PRIVATE pugixml::pugixml PkgConfig::libzip Boost::headers fmt::fmt)
