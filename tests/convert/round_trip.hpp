#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <optional>
#include <set>
#include <string>

#include "rules/grammar.hpp"

namespace graft::testing {

/// A new folder that holds these files, and is removed with the object.
class ScratchFolder {
public:
    explicit ScratchFolder(const std::map<std::string, std::string>& files);
    ScratchFolder(const ScratchFolder&) = delete;
    ScratchFolder& operator=(const ScratchFolder&) = delete;
    ~ScratchFolder();

    [[nodiscard]] const std::filesystem::path& path() const { return path_; }

private:
    std::filesystem::path path_;
};

Grammar from_text(const std::string& text);
Grammar through_gps(const Grammar& grammar);
Grammar through_graft(const Grammar& grammar);

/// The number of states, and of transitions that are not the loops of properties, as one text.
std::string size_of(const Grammar& grammar, std::optional<std::uint64_t> max_depth = {});

}  // namespace graft::testing
