#include "target.hpp"

#include <algorithm>
#include <cctype>
#include <cstdlib>
#include <fstream>
#include <sstream>

#include "base/diagnostics.hpp"

namespace graft::fuzz {
namespace {

namespace fs = std::filesystem;

class Scratch {
public:
    Scratch() {
        std::string name = (fs::temp_directory_path() / "graft-fuzz-XXXXXX").string();
        if (mkdtemp(name.data()) == nullptr) {
            throw std::runtime_error("cannot make a temporary folder");
        }
        path_ = name;
    }
    ~Scratch() { fs::remove_all(path_); }

    [[nodiscard]] const fs::path& path() const { return path_; }

private:
    fs::path path_;
};

const fs::path& scratch() {
    static const Scratch folder;
    return folder.path();
}

bool is_plain_path(std::string_view path) {
    const auto is_plain = [](unsigned char byte) {
        return std::isalnum(byte) != 0 || std::string_view("._-/").find(byte) != std::string_view::npos;
    };
    return !path.empty() && path.size() < 200 && !path.starts_with('/') && path.find("..") == std::string_view::npos &&
           std::ranges::all_of(path, is_plain);
}

}  // namespace

Target::Target(const std::string& name, Parse parse) {
    targets()[name] = parse;
}

std::map<std::string, Parse>& targets() {
    static std::map<std::string, Parse> all;
    return all;
}

bool accepts(Parse parse, std::string_view bytes) {
    try {
        parse(bytes);
        return true;
    } catch (const InputError& error) {
        if (error.diagnostics().empty() || error.diagnostics().front().message.empty()) {
            throw;
        }
        return false;
    }
}

Files split_files(std::string_view bytes) {
    Files files;
    std::string* content = nullptr;
    std::istringstream lines{std::string(bytes)};
    for (std::string line; std::getline(lines, line);) {
        if (line.starts_with("=== ")) {
            content = is_plain_path(line.substr(4)) ? &files[line.substr(4)] : nullptr;
        } else if (content != nullptr) {
            *content += line + '\n';
        }
    }
    return files;
}

fs::path as_file(const std::string& name, std::string_view bytes) {
    fs::path file = scratch() / name;
    fs::remove(file);  // File systems flush a file that is cut short.
    std::ofstream(file, std::ios::binary) << bytes;
    return file;
}

fs::path as_folder(const std::string& name, const Files& files) {
    fs::path folder = scratch() / name;
    fs::remove_all(folder);
    fs::create_directory(folder);
    for (const auto& [path, content] : files) {
        std::error_code clashes_with_a_file;
        fs::create_directories((folder / path).parent_path(), clashes_with_a_file);
        std::ofstream(folder / path, std::ios::binary) << content;
    }
    return folder;
}

}  // namespace graft::fuzz
