#include "semantics/scoop/eiffel/project.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "base/xml.hpp"
#include "semantics/scoop/eiffel/parser.hpp"

namespace graft::eiffel {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t most_folders = 100'000;

Place whole(const fs::path& path) {
    return {std::make_shared<const std::string>(path.string())};
}

/// The classes that a file declares, and the names that it uses, all in upper case.
struct Mentions {
    std::vector<std::string> classes;
    std::set<std::string> names;
};

Mentions mentions_in(const fs::path& file) {
    Mentions mentions;
    try {
        bool follows_class = false;
        const SourceFile source = SourceFile::read(file);
        for (const Token& token : tokenise(source, false)) {
            if (token.kind == Token::Kind::word) {
                mentions.names.insert(upper_case(token.text));
                if (follows_class) {
                    mentions.classes.push_back(upper_case(token.text));
                }
            }
            follows_class = token.is("class");
        }
    } catch (const InputError&) {
        mentions.classes.clear();
    }
    return mentions;
}

/// A compiler reads only the classes that the root needs, so a project may hold others that are unfinished.
/// A file in which no class can be found is kept, for its error.
std::vector<fs::path> files_of_system(const std::set<fs::path>& files, const std::string& root) {
    std::set<fs::path> needed;
    std::map<fs::path, Mentions> mentions;
    std::map<std::string, std::vector<fs::path>> unvisited;
    for (const fs::path& file : files) {
        const Mentions& own = mentions[file] = mentions_in(file);
        for (const std::string& name : own.classes) {
            unvisited[name].push_back(file);
        }
        if (own.classes.empty()) {
            needed.insert(file);
        }
    }
    for (std::vector<std::string> agenda{root}; !agenda.empty();) {
        const auto declared = unvisited.extract(agenda.back());
        agenda.pop_back();
        for (const fs::path& file : declared ? declared.mapped() : std::vector<fs::path>{}) {
            if (needed.insert(file).second) {
                agenda.insert(agenda.end(), mentions[file].names.begin(), mentions[file].names.end());
            }
        }
    }
    return {needed.begin(), needed.end()};
}

/// Reads one `.ecf` file. Libraries, settings, capabilities and assertion levels make no difference.
class EcfReader {
public:
    explicit EcfReader(const fs::path& path)
        : source_(xml::read(path)), folder_(path.parent_path()), document_(xml::parse(source_)) {}

    Project read() {
        const pugi::xml_node system = document_.child("system");
        pugi::xml_node target = system.find_child([](pugi::xml_node node) {
            return std::string_view(node.name()) == "target" && !node.child("root").attribute("class").empty();
        });
        if (target.empty()) {
            throw InputError(source_.place(), R"(no target has a <root class="..." feature="..."/>)");
        }
        const pugi::xml_node root = target.child("root");
        Project project{{},
                        {upper_case(root.attribute("class").value()), place_of(root)},
                        {lower_case(root.attribute("feature").as_string("default_create")), place_of(root)}};
        std::map<std::string_view, pugi::xml_node> unread;
        for (const pugi::xml_node other : system.children("target")) {
            unread.emplace(other.attribute("name").value(), other);
        }
        while (!target.empty()) {
            add_clusters(target, folder_, 0);
            const auto extended = unread.extract(target.attribute("extends").value());
            target = extended && !extended.key().empty() ? extended.mapped() : pugi::xml_node();
        }
        project.files = files_of_system(files_, project.root_class.text);
        return project;
    }

private:
    [[nodiscard]] Place place_of(pugi::xml_node node) const { return source_.place_at(xml::offset_of(node)); }

    void add_clusters(pugi::xml_node parent, const fs::path& parent_folder, int depth) {
        if (depth > nesting_limit) {
            throw InputError(place_of(parent), "clusters nest more than " + std::to_string(nesting_limit) + " deep");
        }
        if (!parent.child("override").empty()) {
            refuse(place_of(parent.child("override")), "an override cluster");
        }
        for (const pugi::xml_node cluster : parent.children("cluster")) {
            std::string location = cluster.attribute("location").value();
            std::ranges::replace(location, '\\', '/');
            for (const std::string_view here : {"$ECF_CONFIG_PATH", "${ECF_CONFIG_PATH}"}) {
                location = location.starts_with(here) ? "." + location.substr(here.size()) : location;
            }
            // `$|` stands for the enclosing cluster.
            const fs::path folder =
                location.starts_with("$|") ? parent_folder / ("./" + location.substr(2)) : folder_ / ("./" + location);
            const fs::path found = fs::path(location).is_absolute() ? fs::path(location) : folder;
            if (std::error_code unreachable; !fs::is_directory(found, unreachable)) {
                throw InputError(place_of(cluster), "the cluster's folder '" + location + "' does not exist");
            }
            try {
                add_folder(cluster, found, cluster.attribute("recursive").as_bool());
            } catch (const fs::filesystem_error& error) {
                throw InputError(place_of(cluster),
                                 "cannot read " + error.path1().string() + ": " + error.code().message());
            }
            add_clusters(cluster, found, depth + 1);
        }
    }

    void add_folder(pugi::xml_node cluster, const fs::path& folder, bool recursive) {
        if (!listed_.emplace(fs::canonical(folder), recursive).second) {
            return;
        }
        if (listed_.size() > most_folders) {
            throw InputError(place_of(cluster),
                             "the clusters have more than " + std::to_string(most_folders) + " folders");
        }
        for (const fs::path& file : files_in(folder, ".e")) {
            files_.insert(file.lexically_normal());
        }
        for (const fs::directory_entry& entry : recursive ? fs::directory_iterator(folder) : fs::directory_iterator()) {
            const std::string name = lower_case(entry.path().filename().string());
            if (!entry.is_symlink() && entry.is_directory() && name != "eifgens" && !name.starts_with('.')) {
                add_folder(cluster, entry.path(), true);
            }
        }
    }

    SourceFile source_;
    fs::path folder_;
    pugi::xml_document document_;
    std::set<std::pair<fs::path, bool>> listed_;
    std::set<fs::path> files_;
};

}  // namespace

std::vector<fs::path> files_in(const fs::path& folder, std::string_view extension) {
    std::vector<fs::path> files;
    std::error_code unreadable;
    for (const fs::directory_entry& entry : fs::directory_iterator(folder, unreadable)) {
        const fs::path& file = entry.path();
        if (lower_case(file.extension().string()) == extension && !file.filename().string().starts_with('.') &&
            !entry.is_other(unreadable)) {
            files.push_back(file);
        }
    }
    std::ranges::sort(files);
    return files;
}

Project read_project(const fs::path& path) {
    if (!fs::is_directory(path)) {
        return EcfReader(path).read();
    }
    const std::vector<fs::path> configurations = files_in(path, ".ecf");
    if (configurations.size() > 1) {
        throw InputError(whole(path),
                         "the folder holds several .ecf files; name one, such as " + configurations[0].string());
    }
    if (configurations.size() == 1) {
        return EcfReader(configurations.front()).read();
    }
    Project project{files_in(path, ".e"), {"APPLICATION", whole(path)}, {"make", whole(path)}};
    if (project.files.empty()) {
        throw InputError(whole(path), "the folder holds no .ecf file and no .e file");
    }
    return project;
}

}  // namespace graft::eiffel
