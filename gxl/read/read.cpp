#include "graft/gxl/read/read.hpp"
