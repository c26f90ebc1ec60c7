#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "gxl/read/read.hpp"

namespace graft::test {

/// Contents by path.
using Files = std::map<std::string, std::string>;

/// GXL for a sketch: words `n[label]`, `n-label->m` and `@property=value`. A `~` stands for a space.
std::string gxl_of(const std::string& sketch);

/// The files with each sketch among them, a graph that does not start with `<`, made into GXL.
Files drawn(Files files);

/// A temporary folder that is removed with this object.
class Folder {
public:
    Folder();
    Folder(const Folder&) = delete;
    Folder& operator=(const Folder&) = delete;
    ~Folder();

    /// Both return the path of what they wrote.
    std::filesystem::path write(const std::string& name, const Files& files) const;
    std::filesystem::path zip(const std::string& name, const Files& files) const;

private:
    std::filesystem::path path_;
};

/// Reads a grammar made of sketches. Unless it has a `start.gst`, it gets an empty one.
GpsGrammar load(Files files, const GpsOptions& options = {});

/// What is wrong with such a grammar, a line `file:line:column: message` for each error.
std::string errors_of(const Files& files, const GpsOptions& options = {});
std::string errors_at(const std::filesystem::path& path);

inline bool contains(const std::string& text, const std::string& part) {
    return text.find(part) != std::string::npos;
}

}  // namespace graft::test
