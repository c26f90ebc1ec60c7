#include <doctest/doctest.h>

#include <fstream>
#include <sstream>

#include "target.hpp"

TEST_CASE("each kept input is accepted or refused, as its name says") {
    const std::filesystem::path kept = GRAFT_SOURCE_DIR "/tests/fuzz/regressions";
    for (const auto& target : graft::fuzz::targets()) {
        for (const std::filesystem::path& file : std::filesystem::directory_iterator(kept / target.first)) {
            INFO(file.string());
            std::ostringstream bytes;
            bytes << std::ifstream(file, std::ios::binary).rdbuf();
            CHECK(graft::fuzz::accepts(target.second, bytes.str()) == file.filename().string().starts_with("good-"));
        }
    }
}
