#include "semantics/front_end/module_library.hpp"

#include <utility>

#include "rules/check.hpp"

namespace graft {

ModuleLibrary::ModuleLibrary(EmbeddedFiles& files, std::initializer_list<Entry> entries) {
    for (const auto& [name, summary, alias] : entries) {
        modules_.push_back({name, alias, summary, files(std::string(name) + ".graft")});
    }
}

SourceFile ModuleLibrary::source(const std::string& name) const {
    const std::optional<SourceFile> shipped = module_source(modules_, name);
    return shipped ? *shipped : SourceFile::read(name);
}

SourceFile ModuleLibrary::semantics(const std::string& name, std::string_view wanted) const {
    const RuleModule* shipped = find_module(modules_, name);
    if (shipped != nullptr ? !shipped->alias.empty()
                           : std::filesystem::exists(name) || extension_of(name) == ".graft") {
        return source(name);
    }
    std::string message = "'" + name + "' is no " + std::string(wanted) + "; use ";
    for (const RuleModule& module : modules_) {
        message += module.alias.empty() ? "" : std::string(module.alias) + ", ";
    }
    throw InputError(Place{}, message + "or a .graft file");
}

void ModuleLibrary::add_sources(const std::vector<std::filesystem::path>& names, std::vector<SourceFile>& roots) const {
    for (const std::filesystem::path& name : names) {
        roots.push_back(source(name.string()));
    }
}

Reading ModuleLibrary::read(const std::vector<SourceFile>& roots, std::map<std::string, std::string> overrides) const {
    return read_modules(roots, {.resolver = [&](const std::string& name) { return module_source(modules_, name); },
                                .overrides = std::move(overrides)});
}

void set_start_graph(Grammar& grammar, HostGraph start) {
    if (std::vector<Diagnostic> errors = check_graph(start, grammar.types); !errors.empty()) {
        throw InputError(std::move(errors));
    }
    grammar.start = std::move(start);
}

}  // namespace graft
