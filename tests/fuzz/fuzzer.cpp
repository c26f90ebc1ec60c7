#include <cstddef>
#include <cstdint>

#include "target.hpp"

/// libFuzzer's entry. A fuzzer is linked with one target.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    graft::fuzz::accepts(graft::fuzz::targets().begin()->second, {reinterpret_cast<const char*>(data), size});
    return 0;
}
