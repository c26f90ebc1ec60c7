# Debian's RE2 has no CMake package.
find_package(PkgConfig REQUIRED)
pkg_check_modules(re2 REQUIRED IMPORTED_TARGET GLOBAL re2)
# Its .pc file asks for an older C++ than graft's.
set_property(TARGET PkgConfig::re2 PROPERTY INTERFACE_COMPILE_OPTIONS "")

graft_library(semantics/declared USES graft::front_end PRIVATE PkgConfig::re2 Boost::headers fmt::fmt TBB::tbb)
