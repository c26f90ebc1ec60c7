#include "gxl/read/storage/zip_file.hpp"

#include <fmt/core.h>
#include <zip.h>

#include <algorithm>
#include <array>

namespace graft::groove {

ZipFile::ZipFile(const std::filesystem::path& path, Place place) : place_(std::move(place)) {
    int code = 0;
    zip* opened = zip_open(path.c_str(), ZIP_RDONLY, &code);
    if (opened == nullptr) {
        zip_error_t error;
        zip_error_init_with_code(&error, code);
        const std::string cause = zip_error_strerror(&error);
        zip_error_fini(&error);
        throw InputError(place_, "cannot open the grammar as a folder or a zip file: " + cause);
    }
    archive_.reset(opened, zip_discard);
}

std::uint64_t ZipFile::count() const {
    return zip_get_num_entries(archive_.get(), 0);
}

ZipFile::Entry ZipFile::entry(std::uint64_t number) const {
    zip_stat_t status;
    if (zip_stat_index(archive_.get(), number, 0, &status) != 0) {
        throw InputError(place_, fmt::format("cannot read the archive: {}", zip_strerror(archive_.get())));
    }
    std::string path = status.name;
    std::ranges::replace(path, '\\', '/');
    return {std::filesystem::path(path).lexically_normal().generic_string(), status.size};
}

std::string ZipFile::unpack(std::uint64_t number, const Place& place) const {
    const std::unique_ptr<zip_file_t, int (*)(zip_file_t*)> file(zip_fopen_index(archive_.get(), number, 0),
                                                                 zip_fclose);
    if (!file) {
        throw InputError(place, fmt::format("cannot unpack the file: {}", zip_strerror(archive_.get())));
    }
    // The declared size may be false, so it allocates nothing and only bounds the reading.
    const std::uint64_t size = entry(number).size;
    std::string content;
    std::array<char, 1U << 14U> chunk;
    std::int64_t got = 0;
    while (content.size() <= size && (got = zip_fread(file.get(), chunk.data(), chunk.size())) > 0) {
        content.append(chunk.data(), got);
    }
    if (got < 0 || content.size() != size) {
        throw InputError(place, "cannot unpack the file: the archive is damaged");
    }
    return content;
}

}  // namespace graft::groove
