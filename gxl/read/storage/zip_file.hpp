#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <string>

#include "base/diagnostics.hpp"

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

}  // namespace graft::groove
