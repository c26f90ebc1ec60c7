#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "base/diagnostics.hpp"
#include "base/source.hpp"

struct zip;

namespace graft::groove {

/// A zip file, whose entries are numbered from 0. What fails throws `InputError`.
class ZipFile {
public:
    struct Entry {
        std::string path;  ///< In normal form, with `/` between its parts.
        std::uint64_t size = 0;
    };

    /// Errors about the whole file are at `place`.
    ZipFile(const std::filesystem::path& path, Place place);

    [[nodiscard]] std::uint64_t count() const;
    [[nodiscard]] Entry entry(std::uint64_t number) const;
    /// Stops at the entry's declared size, and checks its checksum.
    [[nodiscard]] std::string unpack(std::uint64_t number, const Place& place) const;

private:
    std::shared_ptr<zip> archive_;
    Place place_;
};

/// The files of a grammar, from a folder or a zip file. A file's path is relative to the grammar's folder.
class Store {
public:
    /// Throws `InputError` if there is no grammar at `location`. `texts`, if set, stands for what is there.
    Store(const std::filesystem::path& location, const std::map<std::string, std::string>* texts);

    /// The folder's name without `.gps`.
    [[nodiscard]] const std::string& name() const { return name_; }
    [[nodiscard]] Place place() const;
    [[nodiscard]] bool contains(const std::string& path) const { return files_.contains(path); }
    /// The paths of the files with that extension, by qualified name: `a/b.gpr` is `a.b`.
    [[nodiscard]] std::map<std::string, std::string> resources(std::string_view extension) const;
    /// Throws `InputError`.
    [[nodiscard]] SourceFile read(const std::string& path) const;

private:
    void list_folder();
    void list_archive();
    void refuse_twins() const;

    std::filesystem::path location_;
    std::string name_;
    const std::map<std::string, std::string>* texts_;
    std::optional<ZipFile> archive_;
    std::map<std::string, std::uint64_t> files_;  ///< With its entry in the archive.
};

}  // namespace graft::groove
