#pragma once

#include <filesystem>
#include <initializer_list>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "rules/reader.hpp"
#include "semantics/front_end/front_end.hpp"

namespace graft {

/// Gives the text of one of a front end's embedded files, by its name without the folder. `graft_embed`, in the front
/// end's CMakeLists.txt, lists the files and defines such a function, named `embedded`.
using EmbeddedFiles = std::string_view(std::string_view file);

/// The rule modules that a language ships. What fails throws `InputError`.
class ModuleLibrary {
public:
    struct Entry {
        std::string_view name;  ///< Its text is the embedded file `NAME.graft`.
        std::string_view summary;
        std::string_view alias;  ///< Only of a module that is a semantics by itself.
    };

    ModuleLibrary(EmbeddedFiles& files, std::initializer_list<Entry> entries);

    [[nodiscard]] const std::vector<RuleModule>& modules() const { return modules_; }
    /// A shipped module by its name or alias, or else the file of that name.
    [[nodiscard]] SourceFile source(const std::string& name) const;
    /// The same for `--semantics`. `wanted` completes "this is no ...", as in `semantics for nets`.
    [[nodiscard]] SourceFile semantics(const std::string& name, std::string_view wanted) const;
    /// Appends the modules of `--with`.
    void add_sources(const std::vector<std::filesystem::path>& names, std::vector<SourceFile>& roots) const;
    /// The roots may import the shipped modules.
    [[nodiscard]] Reading read(const std::vector<SourceFile>& roots,
                               std::map<std::string, std::string> overrides = {}) const;

private:
    std::vector<RuleModule> modules_;
};

/// Gives a grammar its start graph. Throws `InputError` if that does not fit its types.
void set_start_graph(Grammar& grammar, HostGraph start);

}  // namespace graft
