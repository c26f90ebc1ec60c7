#pragma once

#include <cstdlib>
#include <filesystem>

#include "workbench/output/outputs.hpp"

namespace graft {

/// A text as a file in a temporary folder of its own, for as long as this lives. Front ends read files.
/// A name such as `program/main.e` is for a language whose programs are folders.
class ScratchFile {
public:
    ScratchFile(const std::string& name, std::string_view text) {
        std::string folder = std::filesystem::temp_directory_path() / "graft-XXXXXX";
        if (mkdtemp(folder.data()) == nullptr) {
            refuse_for_errno(folder);
        }
        path_ = folder / std::filesystem::path(name).filename();
        if (!(std::ofstream(path_) << text << std::flush)) {
            refuse_for_errno(path_);
        }
        folder_ = folder;
        path_ = std::filesystem::path(name).has_parent_path() ? folder_ : path_;
    }
    ScratchFile(const ScratchFile&) = delete;
    ScratchFile& operator=(const ScratchFile&) = delete;
    ~ScratchFile() {
        std::error_code ignored;
        std::filesystem::remove_all(folder_, ignored);
    }

    [[nodiscard]] const std::filesystem::path& path() const { return path_; }

private:
    std::filesystem::path folder_;
    std::filesystem::path path_;
};

}  // namespace graft
