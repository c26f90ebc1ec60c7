// EiffelStudio's project files. Settings, capabilities and assertion levels make no difference.

#include <fnmatch.h>

#include <algorithm>
#include <boost/algorithm/string/predicate.hpp>
#include <boost/algorithm/string/trim.hpp>
#include <cstdlib>
#include <map>
#include <optional>
#include <regex>
#include <set>
#include <sstream>

#include "base/parsing/nesting.hpp"
#include "base/xml.hpp"
#include "semantics/scoop/eiffel/project.hpp"

namespace graft::eiffel {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t most_folders = 100'000;
constexpr std::size_t longest_pattern = 1000;

struct EcfFile {
    explicit EcfFile(const fs::path& path)
        : source(xml::read(path)), folder(path.parent_path()), document(xml::parse(source)) {}

    SourceFile source;
    fs::path folder;
    pugi::xml_document document;
};

struct Element {
    const EcfFile* file = nullptr;
    pugi::xml_node node;

    [[nodiscard]] std::string operator[](const char* attribute) const { return node.attribute(attribute).value(); }
    [[nodiscard]] bool has(const char* attribute) const { return !node.attribute(attribute).empty(); }
    [[nodiscard]] Place place() const { return file->source.place_at(xml::offset_of(node)); }
    [[nodiscard]] std::vector<Element> children(const char* name) const {
        std::vector<Element> elements;
        for (const pugi::xml_node child : node.children(name)) {
            elements.push_back({file, child});
        }
        return elements;
    }
};

/// A target, and then those that it extends.
struct Target {
    std::vector<Element> lineage;

    /// The nearest come first.
    [[nodiscard]] std::vector<Element> children(const char* name) const {
        std::vector<Element> elements;
        for (const Element& target : lineage) {
            std::ranges::copy(target.children(name), std::back_inserter(elements));
        }
        return elements;
    }
};

/// A path is left out if an `exclude` matches it and no `include` does.
struct FileRule {
    std::vector<std::regex> excludes;
    std::vector<std::regex> includes;

    [[nodiscard]] bool leaves_out(const std::string& path) const {
        const auto matches = [&](const std::regex& pattern) { return std::regex_search(path, pattern); };
        return std::ranges::any_of(excludes, matches) && std::ranges::none_of(includes, matches);
    }
};

std::regex regex_of(const std::string& pattern, const Element& element) {
    const bool ignores_case = pattern.starts_with("(?i)");
    try {
        if (pattern.size() <= longest_pattern) {
            return std::regex(pattern.substr(ignores_case ? 4 : 0),
                              ignores_case ? std::regex::ECMAScript | std::regex::icase : std::regex::ECMAScript);
        }
    } catch (const std::regex_error&) {  // NOLINT(bugprone-empty-catch): the message below says more.
    }
    throw InputError(element.place(), "'" + pattern.substr(0, longest_pattern) +
                                          "' is not a regular expression of at most " +
                                          std::to_string(longest_pattern) + " characters");
}

/// `19.05.10`, with four parts.
std::vector<int> version_of(std::string text) {
    std::ranges::replace(text, '.', ' ');
    std::istringstream numbers(text);
    std::vector<int> parts(4);
    for (int& part : parts) {
        numbers >> part;
    }
    return parts;
}

/// `<platform value="unix macintosh"/>`, or with `excluded_value`.
bool admits(const Element& test, const std::string& actual) {
    const auto lists = [&](const char* attribute) {
        return (" " + lower_case(test[attribute]) + " ").find(" " + actual + " ") != std::string::npos;
    };
    return (!test.has("value") || lists("value")) && !lists("excluded_value");
}

class EcfReader {
public:
    Project read(const fs::path& path, const std::string& wanted) && {
        const Element system = open(path);
        for (const Element& element : system.children("target")) {
            const Target target = with_lineage(element);
            const std::vector<Element> roots = target.children("root");
            if (element.node.attribute("abstract").as_bool() || roots.empty() || !roots.front().has("class")) {
                continue;
            }
            project_.targets.push_back(element["name"]);
            if (application_.lineage.empty() || boost::iequals(element["name"], wanted)) {
                application_ = target;
            }
        }
        if (application_.lineage.empty()) {
            throw InputError(system.file->source.place(),
                             R"(no target that can be built has a <root class="..." feature="..."/>)");
        }
        const Element root = application_.children("root").front();
        project_.target = application_.lineage.front()["name"];
        project_.has_other_targets = system.children("target").size() > 1;
        project_.root_class = {upper_case(root["class"]), root.place()};
        project_.root_procedure = {lower_case(root.node.attribute("feature").as_string("default_create")),
                                   root.place()};
        read_.insert(application_.lineage.front().node);
        add_target(application_, false);
        project_.files.assign(files_.begin(), files_.end());
        return std::move(project_);
    }

private:
    /// Where a cluster stands.
    struct Scope {
        const Target* target = nullptr;
        std::vector<FileRule> rules;
        fs::path parent_folder;
        bool is_imported = false;
        bool overrides = false;
    };

    /// The `<system>` of a file, which may redirect to another.
    Element open(const fs::path& path) {
        const EcfFile& file = documents_.try_emplace(path.lexically_normal(), path).first->second;
        const Element redirection{&file, file.document.child("redirection")};
        if (redirection.node.empty()) {
            return {&file, file.document.child("system")};
        }
        const Nesting nesting(depth_, redirection.place(), nesting_limit);
        return open(required_location(redirection, "location", {}));
    }

    /// Without a name, the one that a library offers.
    static Element target_in(const Element& system, const std::string& name, const Element& asking) {
        const std::string wanted = name.empty() ? system["library_target"] : name;
        for (const Element& target : system.children("target")) {
            if (boost::iequals(target["name"], wanted)) {
                return target;
            }
        }
        throw InputError(asking.place(), name.empty() ? system.file->source.name() + " has no library target"
                                                      : "there is no target '" + name + "'");
    }

    Target with_lineage(Element element) {
        Target target{{element}};
        while (element.has("extends") || element.has("extends_location")) {
            const Element system = element.has("extends_location")
                                       ? open(required_location(element, "extends_location", {.target = &target}))
                                       : Element{element.file, element.node.parent()};
            element = target_in(system, element["extends"], element);
            if (std::ssize(target.lineage) > nesting_limit) {
                throw InputError(element.place(), "this target extends itself, or more than " +
                                                      std::to_string(nesting_limit) + " others");
            }
            target.lineage.push_back(element);
        }
        return target;
    }

    /// The application's variables come before a library's, and both before the environment's.
    [[nodiscard]] std::optional<std::string> variable(const std::string& name, const Target* own) const {
        for (const Target* target : {&application_, own}) {
            for (const Element& element : target == nullptr ? std::vector<Element>{} : target->children("variable")) {
                if (boost::iequals(element["name"], name)) {
                    return element["value"];
                }
            }
        }
        const char* value = std::getenv(name.c_str());  // NOLINT(concurrency-mt-unsafe): nothing sets any.
        return value == nullptr ? std::nullopt : std::optional<std::string>(value);
    }

    /// `$|` stands for the enclosing cluster. A variable without a value is left as it is written.
    [[nodiscard]] fs::path location(const Element& element, const char* attribute, const Scope& scope) const {
        static const std::regex reference(R"(\$(?:(\w+)|\{(\w+)\}|\((\w+)\)))");
        std::string text = element[attribute];
        if (text.size() > longest_pattern) {
            throw InputError(element.place(),
                             "a location has at most " + std::to_string(longest_pattern) + " characters");
        }
        std::smatch match;
        std::size_t done = 0;
        // A value may mention variables too.
        for (int replaced = 0;
             replaced < nesting_limit && text.size() <= 4 * longest_pattern &&
             std::regex_search(text.cbegin() + static_cast<std::ptrdiff_t>(done), text.cend(), match, reference);
             ++replaced) {
            const std::string name = match.str(1) + match.str(2) + match.str(3);
            const std::size_t start = done + static_cast<std::size_t>(match.position());
            const std::optional<std::string> value = name == "ECF_CONFIG_PATH" ? "." : variable(name, scope.target);
            done = value ? start : start + 1;
            if (value) {
                text.replace(start, static_cast<std::size_t>(match.length()), *value);
            }
        }
        std::ranges::replace(text, '\\', '/');
        return text.starts_with("$|") ? scope.parent_folder / ("./" + text.substr(2))
                                      : element.file->folder / (text.starts_with('/') ? text : "./" + text);
    }

    [[nodiscard]] fs::path required_location(const Element& element, const char* attribute, const Scope& scope) const {
        fs::path path = location(element, attribute, scope);
        const bool is_folder = xml::name_of(element.node) == "cluster" || xml::name_of(element.node) == "override";
        if (std::error_code absent; is_folder ? !fs::is_directory(path, absent) : !fs::is_regular_file(path, absent)) {
            const bool lacks_value = path.string().find('$') != std::string::npos;
            throw InputError(element.place(),
                             (is_folder ? "the cluster's folder '" : "the file '") + element[attribute] +
                                 "' does not exist" +
                                 (lacks_value ? "; give its variables a value in the environment" : ""));
        }
        return path;
    }

    [[nodiscard]] bool holds_custom(const Element& test, const Target& target) const {
        const std::optional<std::string> actual = variable(test["name"], &target);
        const auto matches = [&](const char* attribute) {
            const std::string wanted = test[attribute];
            const std::string how = test["match"];
            return actual && (how == "regexp"             ? std::regex_search(*actual, regex_of(wanted, test))
                              : how == "wildcard"         ? fnmatch(wanted.c_str(), actual->c_str(), 0) == 0
                              : how == "case-insensitive" ? boost::iequals(wanted, *actual)
                                                          : wanted == *actual);
        };
        return (!test.has("value") || matches("value")) && (!test.has("excluded_value") || !matches("excluded_value"));
    }

    [[nodiscard]] std::string void_safety() const {
        for (const Element& target : application_.lineage) {
            const pugi::xml_node capability = target.node.child("capability").child("void_safety");
            for (const pugi::xml_attribute level : {capability.attribute("use"), capability.attribute("support"),
                                                    target.node.child("option").attribute("void_safety")}) {
                if (!level.empty()) {
                    return level.value();
                }
            }
        }
        return "all";
    }

    /// graft stands for a workbench build by EiffelStudio 19.05 on Unix, with SCOOP.
    [[nodiscard]] bool holds(const Element& test, const Target& target) const {
        static const std::map<std::string_view, std::string> facts{
            {"platform", "unix"},      {"build", "workbench"}, {"concurrency", "scoop"},
            {"multithreaded", "true"}, {"dotnet", "false"},    {"dynamic_runtime", "false"}};
        const std::string_view name = xml::name_of(test.node);
        if (const auto fact = facts.find(name); fact != facts.end()) {
            return admits(test, fact->second);
        }
        if (name == "version") {
            const std::vector<int> own = version_of("19.05.10.3187");
            return test["type"] != "compiler" ||
                   (version_of(test["min"]) <= own && (!test.has("max") || own <= version_of(test["max"])));
        }
        if (name != "custom" && name != "void_safety") {
            throw InputError(test.place(), "unknown condition <" + std::string(name) + ">");
        }
        return name == "custom" ? holds_custom(test, target) : admits(test, void_safety());
    }

    /// One condition must hold, in all its parts.
    [[nodiscard]] bool is_enabled(const Element& element, const Target& target) const {
        const std::vector<Element> conditions = element.children("condition");
        return conditions.empty() || std::ranges::any_of(conditions, [&](const Element& condition) {
                   return std::all_of(condition.node.begin(), condition.node.end(), [&](pugi::xml_node test) {
                       return test.type() != pugi::node_element || holds({condition.file, test}, target);
                   });
               });
    }

    void add_rules(const std::vector<Element>& elements, Scope& scope) const {
        for (const Element& element : elements) {
            if (!is_enabled(element, *scope.target)) {
                continue;
            }
            FileRule& rule = scope.rules.emplace_back();
            for (const auto& [name, patterns] : {std::pair{"exclude", &rule.excludes}, {"include", &rule.includes}}) {
                for (const Element& pattern : element.children(name)) {
                    patterns->push_back(regex_of(boost::trim_copy(xml::text_of(pattern.node)), pattern));
                }
            }
        }
    }

    void add_mappings(const std::vector<Element>& elements, const char* written, const char* meant) {
        for (const Element& element : elements) {
            project_.mappings.emplace(upper_case(element[written]), upper_case(element[meant]));
        }
    }

    void add_target(const Target& target, bool is_imported) {
        Scope scope{.target = &target, .is_imported = is_imported};
        add_rules(target.children("file_rule"), scope);
        add_mappings(target.children("mapping"), "old_name", "new_name");
        // A group hides one of the same name in a target that is extended.
        std::map<std::string, pugi::xml_node> declaring_targets;
        // Overrides come first, so that a recursive cluster around one does not take its files for its own.
        for (const std::string_view kind : {"override", "cluster", "library"}) {
            for (const Element& group : target.children(kind.data())) {
                const auto nearest = declaring_targets.emplace(lower_case(group["name"]), group.node.parent()).first;
                if (nearest->second != group.node.parent() && group.has("name")) {
                    continue;
                }
                scope.parent_folder = group.file->folder;
                scope.overrides = kind == "override";
                kind == "library" ? add_library(group, scope) : add_cluster(group, scope);
            }
        }
    }

    /// A library whose source is not at hand leaves its classes missing. graft has its own `base` and `time`.
    void add_library(const Element& library, const Scope& scope) {
        const fs::path path = location(library, "location", scope);
        if (std::error_code absent; !is_enabled(library, *scope.target) || !fs::is_regular_file(path, absent)) {
            return;
        }
        const Element system = open(fs::canonical(path));
        if (system["name"] == "base" || system["name"] == "time") {
            return;
        }
        if (library.has("prefix")) {
            throw InputError(library.place(), "a prefix for a library's classes is not supported; use <renaming>");
        }
        add_mappings(library.children("renaming"), "new_name", "old_name");
        if (const Element offered = target_in(system, "", library); read_.insert(offered.node).second) {
            const Nesting nesting(depth_, library.place(), nesting_limit);
            add_target(with_lineage(offered), true);
        }
    }

    void add_cluster(const Element& cluster, Scope scope) {
        const Nesting nesting(depth_, cluster.place(), nesting_limit);
        if (!is_enabled(cluster, *scope.target)) {
            return;
        }
        add_rules(cluster.children("file_rule"), scope);
        add_mappings(cluster.children("mapping"), "old_name", "new_name");
        scope.parent_folder = required_location(cluster, "location", scope);
        try {
            add_folder(cluster, scope, scope.parent_folder, "");
        } catch (const fs::filesystem_error& error) {
            throw InputError(cluster.place(), "cannot read " + error.path1().string() + ": " + error.code().message());
        }
        for (const char* kind : {"cluster", "override"}) {
            for (const Element& inner : cluster.children(kind)) {
                add_cluster(inner, scope);
            }
        }
    }

    /// File rules see a path from the cluster's folder on, as in `/tests/a.e`.
    void add_folder(const Element& cluster, const Scope& scope, const fs::path& folder, const std::string& relative) {
        if (++folder_count_ > most_folders) {
            throw InputError(cluster.place(),
                             "the clusters have more than " + std::to_string(most_folders) + " folders");
        }
        const auto path_of = [&](const fs::path& entry) { return relative + "/" + entry.filename().string(); };
        const auto is_kept = [&](const fs::path& entry) {
            return std::ranges::none_of(scope.rules,
                                        [&](const FileRule& rule) { return rule.leaves_out(path_of(entry)); });
        };
        for (const fs::path& file : files_in(folder, ".e")) {
            if (is_kept(file) && known_files_.insert(fs::weakly_canonical(file)).second) {
                const fs::path& added = *files_.insert(file.lexically_normal()).first;
                if (scope.is_imported) {
                    project_.imported.insert(added);
                }
                if (scope.overrides) {
                    project_.overriding.insert(added);
                }
            }
        }
        const bool is_recursive = cluster.node.attribute("recursive").as_bool();
        for (const fs::directory_entry& entry :
             is_recursive ? fs::directory_iterator(folder) : fs::directory_iterator()) {
            const std::string name = lower_case(entry.path().filename().string());
            if (!entry.is_symlink() && entry.is_directory() && name != "eifgens" && !name.starts_with('.') &&
                is_kept(entry.path())) {
                add_folder(cluster, scope, entry.path(), path_of(entry.path()));
            }
        }
    }

    std::map<fs::path, EcfFile> documents_;
    Target application_;
    std::set<pugi::xml_node> read_;
    std::set<fs::path> files_;
    std::set<fs::path> known_files_;  ///< Canonical, since two clusters may lead to one file.
    std::size_t folder_count_ = 0;
    int depth_ = 0;
    Project project_;
};

}  // namespace

Project read_ecf(const std::filesystem::path& path, const std::string& target) {
    return EcfReader().read(path, target);
}

}  // namespace graft::eiffel
