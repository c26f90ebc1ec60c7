#include "rules/text/loader.hpp"

#include <algorithm>
#include <deque>
#include <utility>

#include "rules/text/parser.hpp"

namespace graft::text {
namespace {

class Loader {
public:
    Loader(const ReadOptions& options, Diagnostics& diagnostics) : options_(options), diagnostics_(diagnostics) {}

    std::vector<LoadedModule> run(const std::vector<SourceFile>& roots) && {
        // All roots are known before any import, so that an edited copy of a module stands for the original.
        std::vector<Unit*> units;
        units.reserve(roots.size());
        for (const SourceFile& root : roots) {
            units.push_back(&parsed(root));
        }
        for (std::size_t root = 0; root < units.size(); ++root) {
            visit(*units[root], root, 0);
        }
        if (misses_import_) {
            diagnostics_.throw_if_any();
        }
        return std::move(result_);
    }

private:
    struct Unit {
        SourceFile source;
        LoadedModule loaded;
        bool is_visited = false;
    };

    Unit& parsed(const SourceFile& source) {
        std::error_code ignored;
        const std::string identity =
            source.is_on_disk() ? std::filesystem::weakly_canonical(source.name(), ignored).string() : source.name();
        Unit*& unit = by_file_[identity];
        if (unit != nullptr && unit->source.text() == source.text()) {
            return *unit;
        }
        diagnostics_.add_source(source);
        // Not within the braces below: GCC 12 would destroy the members before it twice if this throws.
        Module syntax = parse_module(source, diagnostics_);
        LoadedModule loaded{{std::filesystem::path(source.name()).stem().string(), source.name()}, std::move(syntax)};
        unit = &units_.emplace_back(Unit{source, std::move(loaded)});
        for (const Declaration& declaration : unit->loaded.syntax.declarations) {
            if (declaration.kind != Declaration::Kind::module) {
                continue;
            }
            if (&declaration != unit->loaded.syntax.declarations.data()) {
                diagnostics_.error(declaration.place, "the module's name comes first in its file, and only once");
            }
            unit->loaded.info.name = declaration.name;
            by_name_.emplace(declaration.name, unit);
        }
        return *unit;
    }

    void visit(Unit& unit, std::size_t root, int depth) {
        if (std::exchange(unit.is_visited, true)) {
            return;
        }
        for (const Declaration& declaration : unit.loaded.syntax.declarations) {
            if (declaration.kind != Declaration::Kind::import) {
                continue;
            }
            if (depth >= nesting_limit) {
                refuse(declaration, "imports are nested more than " + std::to_string(nesting_limit) + " deep");
            } else if (Unit* imported = find(declaration, unit.source)) {
                visit(*imported, root, depth + 1);
            }
        }
        unit.loaded.info.root = root;
        result_.push_back(std::move(unit.loaded));
    }

    static std::vector<std::filesystem::path> files_for(const Declaration& wanted, const SourceFile& importer) {
        const std::filesystem::path folder =
            importer.is_on_disk() ? std::filesystem::path(importer.name()).parent_path() : "";
        if (wanted.names_file) {
            return {folder / wanted.name};
        }
        if (!importer.is_on_disk()) {
            return {};
        }
        std::string nested = wanted.name;
        std::ranges::replace(nested, '.', '/');
        return {folder / (wanted.name + ".graft"), folder / (nested + ".graft")};
    }

    Unit* find(const Declaration& wanted, const SourceFile& importer) {
        if (!wanted.names_file && by_name_.contains(wanted.name)) {
            return by_name_.at(wanted.name);
        }
        for (const std::filesystem::path& file : files_for(wanted, importer)) {
            if (std::error_code ignored; std::filesystem::is_regular_file(file, ignored)) {
                return &parsed(SourceFile::read(file));
            }
        }
        if (wanted.names_file) {
            refuse(wanted, "cannot find the file '" + files_for(wanted, importer).front().string() + "'");
            return nullptr;
        }
        if (const auto source = options_.resolver ? options_.resolver(wanted.name) : std::nullopt) {
            return &parsed(*source);
        }
        refuse(wanted, "cannot find the module '" + wanted.name + "': it is not shipped, and no " + wanted.name +
                           ".graft is beside this file");
        return nullptr;
    }

    void refuse(const Declaration& wanted, std::string message) {
        diagnostics_.error(wanted.place, std::move(message));
        misses_import_ = true;
    }

    const ReadOptions& options_;
    Diagnostics& diagnostics_;
    std::deque<Unit> units_;
    std::map<std::string, Unit*> by_file_;
    std::map<std::string, Unit*> by_name_;
    std::vector<LoadedModule> result_;
    bool misses_import_ = false;
};

}  // namespace

std::vector<LoadedModule> load_modules(const std::vector<SourceFile>& roots, const ReadOptions& options,
                                       Diagnostics& diagnostics) {
    return Loader(options, diagnostics).run(roots);
}

}  // namespace graft::text
