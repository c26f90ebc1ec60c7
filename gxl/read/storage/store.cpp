#include "gxl/read/storage/store.hpp"

#include <fmt/core.h>
#include <zip.h>

#include <algorithm>
#include <array>
#include <set>

#include "base/xml.hpp"
#include "gxl/read/labels/text.hpp"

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

namespace {

namespace fs = std::filesystem;

constexpr std::uint64_t max_entries = 100'000;
constexpr std::uint64_t max_unpacked_bytes = std::uint64_t{1} << 30;
/// GXL shrinks to a tenth or a fiftieth, and a run of one byte to a thousandth.
constexpr std::uint64_t max_expansion = 200;
constexpr std::uint64_t harmless_bytes = 32U << 20U;

/// Version control and macOS leave such files and folders beside a grammar's own.
bool is_hidden(const std::string& name) {
    return name.starts_with('.') || name == "__MACOSX";
}

bool holds_graph(std::string_view path) {
    return path.ends_with(".gpr") || path.ends_with(".gst") || path.ends_with(".gty");
}

bool is_grammar_file(std::string_view path) {
    return holds_graph(path) || path.ends_with(".gcp") || path.ends_with(".properties");
}

std::string with_dots(std::string path) {
    std::ranges::replace(path, '/', '.');
    return path;
}

Place place_of_file(const fs::path& path) {
    return {std::make_shared<const std::string>(path.string())};
}

std::string grammar_name(fs::path path) {
    path = fs::absolute(path).lexically_normal();
    std::string name = (path.has_filename() ? path : path.parent_path()).filename().string();
    for (const std::string_view extension : {".zip", ".jar", ".gps"}) {
        if (name.ends_with(extension)) {
            name.resize(name.size() - extension.size());
        }
    }
    return name;
}

/// The folder of an archive that is the grammar, with its slash: the `.gps` one, or else the one around all files.
std::string archive_root(const std::map<std::string, std::uint64_t>& files, const Place& place) {
    std::set<std::string> grammars;
    std::string common = files.empty() ? "" : files.begin()->first;
    for (const auto& [path, entry] : files) {
        if (const std::size_t at = path.find(".gps/"); at != std::string::npos) {
            grammars.insert(path.substr(0, at + 5));
        }
        common.erase(std::ranges::mismatch(common, path).in1, common.end());
    }
    if (grammars.size() > 1) {
        throw InputError(place, fmt::format("the archive holds several grammars, such as {} and {}; unpack it first",
                                            *grammars.begin(), *grammars.rbegin()));
    }
    return grammars.empty() ? common.substr(0, common.rfind('/') + 1) : *grammars.begin();
}

}  // namespace

Store::Store(const fs::path& location, const std::map<std::string, std::string>* texts)
    : location_(location), name_(grammar_name(location)), texts_(texts) {
    try {
        if (texts != nullptr) {
            for (const auto& [path, text] : *texts) {
                files_.emplace(path, 0);
            }
        } else if (fs::is_directory(location)) {
            list_folder();
        } else {
            list_archive();
        }
    } catch (const fs::filesystem_error& error) {
        throw InputError(place(), "cannot read the grammar: " + error.code().message());
    }
    if (files_.empty()) {
        throw InputError(place(), "not a GROOVE grammar: it holds no rules, graphs or properties");
    }
    refuse_twins();
}

Place Store::place() const {
    return place_of_file(location_);
}

void Store::list_folder() {
    std::uint64_t entries = 0;  // Links to folders can multiply their number.
    std::vector<fs::path> around{location_};
    for (fs::recursive_directory_iterator entry(location_, fs::directory_options::follow_directory_symlink), end;
         entry != end; ++entry) {
        if (++entries > max_entries) {
            throw InputError(place(), fmt::format("the folder has more than {} entries", max_entries));
        }
        const fs::path& path = entry->path();
        if (std::error_code is_broken_link; is_hidden(path.filename().string())) {
            entry.disable_recursion_pending();
        } else if (entry->is_directory(is_broken_link)) {
            around.resize(entry.depth() + 1);
            if (std::ranges::any_of(around, [&](const fs::path& outer) { return fs::equivalent(outer, path); })) {
                throw InputError(place_of_file(path), "a link leads back to this folder, which holds the link");
            }
            around.push_back(path);
        } else if (is_grammar_file(path.native())) {
            files_.emplace(path.lexically_relative(location_).generic_string(), 0);
        }
    }
}

/// Of `a/b.gpr` and `a.b.gpr`, one would go unread.
void Store::refuse_twins() const {
    std::map<std::string, const std::string*> by_name;
    for (const auto& [path, entry] : files_) {
        if (const auto [twin, is_new] = by_name.emplace(with_dots(path), &path); !is_new) {
            throw InputError(place(), fmt::format("{} and {} have the same qualified name", *twin->second, path));
        }
    }
}

void Store::list_archive() {
    const std::uint64_t entries = archive_.emplace(location_, place()).count();
    if (entries > max_entries) {
        throw InputError(place(), fmt::format("the archive has more than {} entries", max_entries));
    }

    std::map<std::string, std::uint64_t> all;
    std::uint64_t bytes = 0;
    for (std::uint64_t entry = 0; entry < entries; ++entry) {
        const auto [path, size] = archive_->entry(entry);
        if (is_grammar_file(path) && (path.starts_with('/') || path.starts_with("../"))) {
            throw InputError(place(), fmt::format("the entry '{:.200}' lies outside the archive's folder", path));
        }
        if (!is_grammar_file(path) || std::ranges::any_of(split(path, "/"), is_hidden)) {
            continue;
        }
        if (size > max_unpacked_bytes - bytes) {
            throw InputError(place(), "the grammar would unpack to more than 1 GiB; unpack it first");
        }
        bytes += size;
        if (!all.emplace(path, entry).second) {
            throw InputError(place(), fmt::format("the archive holds '{:.200}' twice", path));
        }
    }

    if (bytes > harmless_bytes && bytes / max_expansion > fs::file_size(location_)) {
        throw InputError(
            place(),
            fmt::format("the archive would unpack to more than {} times its size; unpack it first", max_expansion));
    }

    const std::string root = archive_root(all, place());
    if (!root.empty()) {
        name_ = grammar_name(root);
    }
    for (const auto& [path, entry] : all) {
        if (path.starts_with(root)) {
            files_.emplace(path.substr(root.size()), entry);
        }
    }
}

std::map<std::string, std::string> Store::resources(std::string_view extension) const {
    std::map<std::string, std::string> found;
    for (const auto& [path, entry] : files_) {
        if (path.ends_with(extension)) {
            found.emplace(with_dots(path.substr(0, path.size() - extension.size())), path);
        }
    }
    return found;
}

SourceFile Store::read(const std::string& path) const {
    const fs::path shown = location_ / path;
    if (texts_ != nullptr) {
        return {shown.string(), texts_->at(path)};
    }
    if (archive_) {
        const std::string bytes = archive_->unpack(files_.at(path), place_of_file(shown));
        return holds_graph(path) ? xml::decode(shown.string(), bytes) : SourceFile(shown.string(), bytes);
    }
    if (std::error_code is_broken_link; fs::is_other(shown, is_broken_link)) {
        throw InputError(place_of_file(shown), "this is a pipe or a device, not a file");
    }
    return holds_graph(path) ? xml::read(shown) : SourceFile::read(shown);
}

}  // namespace graft::groove
