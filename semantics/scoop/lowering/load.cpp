#include <algorithm>
#include <boost/algorithm/string/join.hpp>
#include <boost/algorithm/string/predicate.hpp>
#include <boost/range/adaptor/map.hpp>
#include <iterator>
#include <sstream>

#include "base/source.hpp"
#include "semantics/scoop/eiffel/parser.hpp"
#include "semantics/scoop/eiffel/project.hpp"
#include "semantics/scoop/lowering/compiler.hpp"
#include "semantics/scoop/scoop.hpp"

namespace graft::eiffel {
namespace {

std::vector<ClassText> parse_all(const Project& project, Diagnostics& diagnostics) {
    std::vector<ClassText> texts;
    std::vector<ClassText> overriding;
    for (const std::filesystem::path& file : project.files) {
        const bool is_imported = project.imported.contains(file);
        // A library's class that graft cannot parse counts as missing.
        Diagnostics ignored;
        (is_imported ? ignored : diagnostics).attempt([&] {
            const SourceFile source = SourceFile::read(file);
            diagnostics.add_source(source);
            for (ClassText& text : parse_classes(source, false)) {
                text.is_imported = is_imported;
                (project.overriding.contains(file) ? overriding : texts).push_back(std::move(text));
            }
        });
    }
    diagnostics.throw_if_any();
    for (const ClassText& text : overriding) {
        std::erase_if(texts, [&](const ClassText& hidden) { return hidden.name.text == text.name.text; });
    }
    std::ranges::move(overriding, std::back_inserter(texts));
    for (const char* file : {"kernel.e", "basic_types.e", "string.e", "agents.e", "structures.e", "lists.e",
                             "exceptions.e", "environment.e"}) {
        const SourceFile source(std::string(scoop::library_name) + " " + file, scoop::embedded(file));
        std::ranges::move(parse_classes(source, true), std::back_inserter(texts));
    }
    return texts;
}

std::string value_given(const scoop::Overrides& overrides, const std::string& key) {
    std::string given;
    for (const auto& [name, value] : overrides) {
        given = lower_case(name) == key ? value : given;
    }
    return given;
}

Project project_of(const std::filesystem::path& path, const scoop::Overrides& overrides, const scoop::Files& classes) {
    return read_project(path, {value_given(overrides, "target"), classes});
}

/// The words of the command line that name a small file, here or beside the project.
std::map<std::string, std::filesystem::path> files_named(const std::string& arguments,
                                                         const std::filesystem::path& project) {
    namespace fs = std::filesystem;
    constexpr std::uintmax_t largest = 1U << 16U;
    std::map<std::string, fs::path> files;
    std::istringstream words(arguments);
    for (std::string word; words >> word;) {
        for (const fs::path& file :
             {fs::path(word), (fs::is_directory(project) ? project : project.parent_path()) / word}) {
            if (std::error_code absent; fs::is_regular_file(file, absent) && fs::file_size(file, absent) <= largest) {
                files.emplace(word, file);
            }
        }
    }
    return files;
}

/// The constants of a class, inherited ones included, under the names that `--set` takes.
std::map<std::string, const FeatureText*> constants_of(const Class& owner) {
    std::map<std::string, const FeatureText*> constants;
    for (const auto& [name, feature] : owner.features) {
        if (feature.text->kind == FeatureText::Kind::constant && !feature.written_in->text->is_library) {
            constants[name] = feature.text;
        }
    }
    return constants;
}

Term parse_override(const std::string& value, const FeatureText& constant, const Type& type,
                    const std::string& setting) {
    try {
        const SourceFile source("--set", value);
        Tokens tokens(source, false);
        Term term = parse_term(tokens);
        const bool fits = term.kind != Term::Kind::integer
                              ? term.kind == constant.value.kind
                              : type.is_real() || (type.is_integer() && value_in(type.base->range, term));
        if (fits && tokens.at_end()) {
            return term;
        }
    } catch (const InputError&) {  // NOLINT(bugprone-empty-catch): the message below says more.
    }
    throw InputError(constant.name.place,
                     setting + ": '" + value + "' is not a literal of type " + constant.result.value().name.text);
}

void override_constant(Universe& universe, const Name& root, const std::string& name, const std::string& value) {
    const std::string setting = "--set " + name;
    const std::size_t dot = name.find('.');
    const Class& owner =
        universe.find_declared(dot == std::string::npos ? root : Name{upper_case(name.substr(0, dot)), {}});
    const auto constants = constants_of(owner);
    const auto found = constants.find(lower_case(name.substr(dot + 1)));
    if (found == constants.end()) {
        std::string known = constants.empty() ? "" : "; it has " + boost::join(boost::adaptors::keys(constants), ", ");
        for (const ClassText& text : universe.texts()) {
            for (const FeatureText& feature : text.features) {
                if (!text.is_library && feature.kind == FeatureText::Kind::constant &&
                    feature.name.text == lower_case(name.substr(dot + 1))) {
                    known += "; did you mean " + text.name.text + "." + feature.name.text + "?";
                }
            }
        }
        throw InputError(Place{}, setting + ": class " + owner.name() + " has no such constant" + known);
    }
    const FeatureText& constant = *found->second;
    const Type type = universe.resolve(constant.result.value(), {universe.some_type(owner).base, &owner});
    universe.set_constant(constant, parse_override(value, constant, type, setting));
}

void add_root(ProgramGraph& program, const Project& project) {
    const Class& root = program.universe().find_declared(project.root_class);
    const Feature& procedure = root.feature(project.root_procedure.text, project.root_procedure.place);
    if (root.text->is_deferred || procedure.text->result) {
        throw InputError(procedure.text->name.place, "the root must be a procedure of a class that is not deferred");
    }
    if (!procedure.text->formals.empty()) {
        throw Unsupported(procedure.text->name.place, "command-line arguments of the root procedure");
    }
    const ClassType& type = *program.universe().type(root, {}, root.text->name.place).base;
    program.created(type);
    program.called(procedure);
    program.link(program.root(), {{"routine", program.routine(type, &procedure)}});
}

void compile_pending(ProgramGraph& program, Diagnostics& diagnostics) {
    constexpr std::size_t most_edges = 10'000'000;
    while (const std::optional<RoutineInstance> instance = program.next_to_compile()) {
        diagnostics.attempt([&] { Compiler(program, *instance).compile(); });
        if (program.graph().edges.size() > most_edges) {
            throw InputError(instance->type->of->text->name.place,
                             "the program is too large: with the code of each heir and "
                             "generic type, its graph has more than " +
                                 std::to_string(most_edges) + " edges");
        }
    }
}

/// Routines that the root cannot reach are compiled too, only for their errors.
void check_the_rest(ProgramGraph& program, Diagnostics& diagnostics) {
    Universe& universe = program.universe();
    std::map<const Class*, const ClassType*> created;
    for (const ClassType* type : program.created_types()) {
        for (const Class* of : type->of->ancestors) {
            created.emplace(of, &universe.as_ancestor(*type, *of));
        }
    }
    for (const ClassText& text : universe.texts()) {
        if (text.is_library || text.is_imported) {
            continue;
        }
        diagnostics.attempt([&] {
            const Class& of = universe.class_of(text);
            const ClassType& type = created.contains(&of) ? *created.at(&of) : *universe.some_type(of).base;
            program.routine(type, nullptr);
            for (const FeatureText& feature : text.features) {
                program.routine(type, &of.features.at(feature.name.text));
            }
        });
    }
    compile_pending(program, diagnostics);
}

/// Gives each override to a constant, unless it is about the target or the environment.
Environment apply_overrides(Universe& universe, const Project& project, const scoop::Overrides& overrides) {
    const auto constants = constants_of(universe.find_declared(project.root_class));
    Environment environment;
    for (const auto& [name, value] : overrides) {
        const std::string key = lower_case(name);
        if (key == "target" && !project.targets.empty() && boost::iequals(value, project.target)) {
            continue;
        }
        if (key == "target" && !project.targets.empty() && !constants.contains(key)) {
            throw InputError(Place{}, "--set target: '" + value + "' is no target that can be built; the project has " +
                                          boost::join(project.targets, ", "));
        }
        if ((key == "input" || key == "arguments") && !constants.contains(key)) {
            (key == "input" ? environment.input : environment.arguments) = value;
        } else {
            override_constant(universe, project.root_class, name, value);
        }
    }
    return environment;
}

/// The graph of what the root may reach, with notes on all that the project lacks.
HostGraph finish(ProgramGraph& program, const Project& project, Diagnostics& diagnostics) {
    HostGraph& graph = program.graph();
    const std::pair reachable(graph.nodes.size(), graph.edges.size());
    check_the_rest(program, diagnostics);
    graph.nodes.resize(reachable.first);
    graph.edges.resize(reachable.second);
    for (const auto& [construct, place] : program.universe().lacks()) {
        program.link(program.root(), {{"lacks", (place.file ? short_place(place) + ": " : "") + construct}});
    }
    if (project.has_other_targets) {
        program.assume("the target is " + project.target +
                       (project.targets.size() > 1
                            ? " (--set target=NAME chooses among " + boost::join(project.targets, ", ") + ")"
                            : ""));
    }
    return std::move(graph);
}

HostGraph translate(const std::filesystem::path& path, const scoop::Overrides& overrides, const scoop::Files& classes,
                    Diagnostics& diagnostics) {
    const Project project = project_of(path, overrides, classes);
    Universe universe(parse_all(project, diagnostics), project.mappings);
    Environment environment = apply_overrides(universe, project, overrides);
    for (const auto& [name, file] : files_named(environment.arguments, path)) {
        // The program may not mean the word as a file, so one that is no text is left out.
        Diagnostics().attempt(
            [&, &word = name, &found = file] { environment.files[word] = SourceFile::read(found).text(); });
    }
    for (ProgramFacts facts;;) {
        ProgramGraph program(universe, universe.find_declared(project.root_class), environment, facts);
        add_root(program, project);
        compile_pending(program, diagnostics);
        if (program.found() == facts || !diagnostics.empty()) {
            return finish(program, project, diagnostics);
        }
        facts = program.found();
    }
}

}  // namespace
}  // namespace graft::eiffel

namespace graft::scoop {

bool is_program(const std::filesystem::path& path) {
    return eiffel::lower_case(path.extension().string()) == ".ecf" || !eiffel::files_in(path, ".ecf").empty() ||
           !eiffel::files_in(path, ".e").empty();
}

bool has_root_constant(const std::filesystem::path& path, const Overrides& overrides, const Files& classes,
                       const std::string& name) {
    Diagnostics diagnostics(most_text_errors);
    const eiffel::Project project = eiffel::project_of(path, overrides, classes);
    eiffel::Universe universe(eiffel::parse_all(project, diagnostics), project.mappings);
    return eiffel::constants_of(universe.find_declared(project.root_class)).contains(name);
}

Files source_files(const std::filesystem::path& path, const Overrides& overrides, const Files& classes) {
    Files files = eiffel::project_of(path, overrides, classes).files;
    for (const auto& [word, file] : eiffel::files_named(eiffel::value_given(overrides, "arguments"), path)) {
        files.push_back(file);
    }
    return files;
}

HostGraph load_program(const std::filesystem::path& path, const Overrides& overrides, const Files& classes) {
    Diagnostics diagnostics(most_text_errors);
    HostGraph graph;
    diagnostics.attempt([&] { graph = eiffel::translate(path, overrides, classes, diagnostics); });
    diagnostics.throw_if_any();
    return graph;
}

}  // namespace graft::scoop
