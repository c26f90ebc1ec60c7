#pragma once

#include <cstdlib>
#include <filesystem>
#include <map>

#include "workbench/output/outputs.hpp"

namespace graft {

/// Texts as files in a temporary folder of their own, for as long as this lives. Front ends read files.
class ScratchFile {
public:
    /// `input` is the one of the files that `path` leads to, or empty for their folder.
    ScratchFile(const std::map<std::string, std::string>& files, const std::filesystem::path& input) {
        std::string folder = std::filesystem::temp_directory_path() / "graft-XXXXXX";
        if (mkdtemp(folder.data()) == nullptr) {
            refuse_for_errno(folder);
        }
        folder_ = folder;
        for (const auto& [name, text] : files) {
            std::error_code reported_by_write;
            std::filesystem::create_directories((folder_ / name).parent_path(), reported_by_write);
            if (!(std::ofstream(folder_ / name) << text << std::flush)) {
                refuse_for_errno(folder_ / name);
            }
        }
        path_ = input.empty() ? folder_ : folder_ / input;
    }
    /// A name such as `program/main.e` is for a language whose programs are folders.
    ScratchFile(const std::filesystem::path& name, const std::string& text)
        : ScratchFile(std::map<std::string, std::string>{{name.filename().string(), text}},
                      name.has_parent_path() ? std::filesystem::path() : name) {}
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
