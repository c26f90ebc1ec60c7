#include "workbench/program_search.hpp"

#include "cli/commands/invocation.hpp"
#include "cli/options/values.hpp"
#include "engine/unwatched.hpp"
#include "workbench/load/declared_programs.hpp"

namespace graft::cli {

ExitStatus program_search_command(const Options& options, const SearchFlags& flags) {
    if (flags.shrinks == options.model.input.empty() || (flags.shrinks && flags.searches)) {
        refuse_usage(flags.shrinks && !flags.searches ? "--shrink needs the program to shrink"
                                                      : "--search takes no program; --shrink starts from one");
    }
    if (flags.wants_all && !flags.max_size) {
        refuse_usage("--all needs --max-size");
    }
    if (options.hunting.is_alone) {
        refuse_usage("--search and --shrink explore each program completely, so they do not go with --strategy");
    }
    if (!options.html.empty()) {
        refuse_usage("--html is for a given program; save the one found with --out, and compare that");
    }
    ProgramSearchRequest request{options.model,  options.semantics, flags.generator,
                                 flags.max_size, flags.wants_all,   flags.seed};
    if (options.behaviour.is_compared) {
        require_inclusion(options.behaviour.under, "--behaviour");
        request.behaviour = options.behaviour.under.value_or(Equivalence::weak_trace);
        request.filter = options.behaviour.filter;
    }
    Options reporting = options;
    std::erase_if(reporting.out, [](const std::filesystem::path& file) {
        return extension_of(file) != ".json" && extension_of(file) != ".txt";
    });
    Invocation call(reporting);
    call.require_plain_search(flags.shrinks ? "--shrink" : "--search");
    call.outputs.protect({options.model.input});
    for (const std::string& semantics : options.semantics) {
        ModelRequest located = options.model;
        located.semantics = semantics;
        located = with_located_semantics(located);
        call.outputs.protect({located.semantics});
        if (const auto language = load_language(located)) {
            for (const ModuleInfo& info : language->reading.modules) {
                call.outputs.protect({info.file});
            }
        }
    }
    call.prepare_outputs(".json .txt");
    std::vector<std::filesystem::path> program_files;
    for (const std::filesystem::path& file : options.out) {
        if (std::ranges::count(reporting.out, file) == 0) {
            if (flags.wants_all != (extension_of(file) == ".graft")) {
                refuse_file(file, flags.wants_all
                                      ? "--all writes a suite of tests, whose name ends in .graft"
                                      : "a .graft file would not be read as a program; --all writes a suite of tests");
            }
            if (std::error_code absent; std::filesystem::equivalent(file, options.model.input, absent)) {
                refuse_file(file, "this is the input; save the smaller program elsewhere");
            }
            program_files.push_back(std::filesystem::is_directory(file) ? file : call.outputs.reserve(file));
        }
    }
    // The search loads programs all the time. A limit that ended the process there would lose what it has shown.
    Unwatched::listener = nullptr;
    const ProgramSearch search = search_for_program(request, call.search_options(), options.optimisations);
    for (const std::filesystem::path& file :
         search.programs.empty() ? std::vector<std::filesystem::path>{} : program_files) {
        const ProgramSearch::Program& program = search.programs.front();
        std::map<std::string, std::string> folder = program.files;
        if (const std::filesystem::path name = search.file_name;
            folder.empty() && name.has_parent_path() && !flags.wants_all && file.extension() != name.extension()) {
            folder[name.filename()] = program.text;
        }
        for (const auto& [name, text] : program.files) {
            call.outputs.protect({options.model.input / name, options.model.input.parent_path() / name});
        }
        for (const auto& [name, text] : folder) {
            std::error_code reported_by_write;
            std::filesystem::create_directories((file / name).parent_path(), reported_by_write);
            call.outputs.write(file / name, text);
        }
        if (folder.empty()) {
            call.outputs.write(file,
                               flags.wants_all ? test_suite_of(search, request, file.parent_path()) : program.text);
        }
    }
    return call.publish(search);
}

}  // namespace graft::cli
