#include "semantics/scoop/eiffel/project.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "semantics/scoop/eiffel/parser.hpp"

namespace graft::eiffel {
namespace {

namespace fs = std::filesystem;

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
std::vector<fs::path> files_of_system(const Project& project) {
    std::set<fs::path> needed;
    std::map<fs::path, Mentions> mentions;
    std::map<std::string, std::vector<fs::path>> unvisited;
    for (const fs::path& file : project.files) {
        const Mentions& own = mentions[file] = mentions_in(file);
        for (const std::string& name : own.classes) {
            unvisited[name].push_back(file);
        }
        if (own.classes.empty() && !project.imported.contains(file)) {
            needed.insert(file);
        }
    }
    for (std::vector<std::string> agenda{project.root_class.text}; !agenda.empty();) {
        const auto mapping = project.mappings.find(agenda.back());
        const auto declared = unvisited.extract(mapping == project.mappings.end() ? agenda.back() : mapping->second);
        agenda.pop_back();
        for (const fs::path& file : declared ? declared.mapped() : std::vector<fs::path>{}) {
            if (needed.insert(file).second) {
                agenda.insert(agenda.end(), mentions[file].names.begin(), mentions[file].names.end());
            }
        }
    }
    return {needed.begin(), needed.end()};
}

void add_classes(Project& project, const std::vector<fs::path>& paths) {
    for (const fs::path& path : paths) {
        for (const fs::path& file : fs::is_directory(path) ? files_in(path, ".e") : std::vector{path}) {
            // The file may lie in the project too, under another spelling.
            std::erase_if(project.files, [&](const fs::path& own) {
                std::error_code absent;
                return fs::equivalent(own, file, absent);
            });
            project.files.push_back(file);
            project.overriding.insert(file);
        }
    }
    std::ranges::sort(project.files);
}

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

Project read_project(const fs::path& path, const ProjectChoice& choice) {
    const std::vector<fs::path> configurations = fs::is_directory(path) ? files_in(path, ".ecf") : std::vector{path};
    if (configurations.size() > 1) {
        throw InputError(whole(path),
                         "the folder holds several .ecf files; name one, such as " + configurations[0].string());
    }
    if (configurations.size() == 1) {
        Project project = read_ecf(configurations.front(), choice.target);
        add_classes(project, choice.more_classes);
        project.files = files_of_system(project);
        return project;
    }
    Project project{files_in(path, ".e"), {"APPLICATION", whole(path)}, {"make", whole(path)}};
    if (project.files.empty()) {
        throw InputError(whole(path), "the folder holds no .ecf file and no .e file");
    }
    add_classes(project, choice.more_classes);
    return project;
}

}  // namespace graft::eiffel
