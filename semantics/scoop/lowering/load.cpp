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

/// Whether the name after `--set` is a place, such as `example.e:26`.
bool is_place(const std::string& name) {
    return name.find(':') != std::string::npos;
}

/// Gives new values to the integers at the places that `--set` names, and notes where it has found one for each.
void override_integers(std::vector<Token>& tokens, const scoop::Overrides& overrides,
                       std::map<std::string, std::set<std::string>>& found) {
    for (const auto& [name, value] : overrides) {
        for (std::size_t k = 0; is_place(name) && k < tokens.size(); ++k) {
            if (tokens[k].kind != Token::Kind::integer) {
                continue;
            }
            const Place& place = tokens[k].place;
            const std::string line = "/" + *place.file + ":" + std::to_string(place.line);
            const std::string column = line + ":" + std::to_string(place.column);
            if (line.ends_with("/" + name) || column.ends_with("/" + name)) {
                const SourceFile source("--set " + name, value);
                Tokens given(source, false);
                tokens[k].text = given.expect(Token::Kind::integer, "an integer without a sign").text;
                if (!given.at_end()) {
                    given.expected("only an integer");
                }
                found[name].insert(column.substr(1));
            }
        }
    }
}

std::vector<ClassText> parse_library() {
    std::vector<ClassText> texts;
    for (const char* file : {"kernel.e", "basic_types.e", "string.e", "agents.e", "structures.e", "lists.e",
                             "utilities.e", "exceptions.e", "environment.e"}) {
        const SourceFile source(std::string(scoop::library_name) + " " + file, scoop::embedded(file));
        std::ranges::move(parse_classes({source, true}), std::back_inserter(texts));
    }
    return texts;
}

std::vector<ClassText> parse_all(const Project& project, const scoop::Overrides& overrides, Diagnostics& diagnostics) {
    std::map<std::string, std::set<std::string>> overridden;
    std::vector<ClassText> texts;
    std::vector<ClassText> overriding;
    for (const std::filesystem::path& file : project.files) {
        const bool is_imported = project.imported.contains(file);
        // A library's class that graft cannot parse counts as missing.
        Diagnostics ignored;
        (is_imported ? ignored : diagnostics).attempt([&] {
            const SourceFile source = SourceFile::read(file);
            diagnostics.add_source(source);
            std::vector<Token> tokens = tokenise(source, false);
            override_integers(tokens, overrides, overridden);
            for (ClassText& text : parse_classes({std::move(tokens), source, false})) {
                text.is_imported = is_imported;
                (project.overriding.contains(file) ? overriding : texts).push_back(std::move(text));
            }
        });
    }
    diagnostics.throw_if_any();
    for (const auto& [name, value] : overrides) {
        if (const std::set<std::string>& places = overridden[name]; is_place(name) && places.size() != 1) {
            throw InputError(Place{},
                             "--set " + name + ": " +
                                 (places.empty() ? "no integer is written there"
                                                 : "choose one of the integers at " + boost::join(places, ", ")));
        }
    }
    for (const ClassText& text : overriding) {
        std::erase_if(texts, [&](const ClassText& hidden) { return hidden.name.text == text.name.text; });
    }
    std::ranges::move(overriding, std::back_inserter(texts));
    static const std::vector<ClassText> library = parse_library();  // Once, for a search that loads many programs.
    texts.insert(texts.end(), library.begin(), library.end());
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

/// What has that name, here or beside the project.
std::optional<std::filesystem::path> file_named(const std::string& name, const std::filesystem::path& project) {
    namespace fs = std::filesystem;
    for (const fs::path& file :
         {fs::path(name), (fs::is_directory(project) ? project : project.parent_path()) / name}) {
        if (std::error_code absent; fs::exists(file, absent)) {
            return file;
        }
    }
    return std::nullopt;
}

bool is_small_file(const std::filesystem::path& file) {
    constexpr std::uintmax_t largest = 1U << 16U;
    std::error_code absent;
    return std::filesystem::is_regular_file(file, absent) && std::filesystem::file_size(file, absent) <= largest;
}

/// The words of the command line that name a small file.
std::map<std::string, std::filesystem::path> files_named(const std::string& arguments,
                                                         const std::filesystem::path& project) {
    std::map<std::string, std::filesystem::path> files;
    std::istringstream words(arguments);
    for (std::string word; words >> word;) {
        if (const auto file = file_named(word, project); file && is_small_file(*file)) {
            files.emplace(word, *file);
        }
    }
    return files;
}

/// A file that is large, or no text, is left out. A run that opens it then stops with no verdict.
void read_into(Environment& environment, const std::string& name, const std::optional<std::filesystem::path>& file) {
    if (!file) {
        environment.files[name] = std::nullopt;
    } else if (is_small_file(*file)) {
        Diagnostics().attempt([&] { environment.files[name] = std::string(SourceFile::read(*file).text()); });
    }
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

/// Gives each override to a constant, unless it is about a place, the target or the environment.
Environment apply_overrides(Universe& universe, const Project& project, const scoop::Overrides& overrides) {
    const auto constants = constants_of(universe.find_declared(project.root_class));
    Environment environment;
    for (const auto& [name, value] : overrides) {
        const std::string key = lower_case(name);
        if (is_place(name) || (key == "target" && !project.targets.empty() && boost::iequals(value, project.target))) {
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
    Universe universe(parse_all(project, overrides, diagnostics), project.mappings);
    Environment environment = apply_overrides(universe, project, overrides);
    for (const auto& [name, file] : files_named(environment.arguments, path)) {
        read_into(environment, name, file);
    }
    for (ProgramFacts facts;;) {
        ProgramGraph program(universe, universe.find_declared(project.root_class), environment, facts);
        add_root(program, project);
        compile_pending(program, diagnostics);
        if (program.found() == facts || !diagnostics.empty()) {
            return finish(program, project, diagnostics);
        }
        facts = program.found();
        for (const std::string& name : facts.opened_files) {
            read_into(environment, name, file_named(name, path));
        }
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
    eiffel::Universe universe(eiffel::parse_all(project, overrides, diagnostics), project.mappings);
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
