#include "workbench/load/grammar_files.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "analysis/temporal/narrowing.hpp"
#include "gxl/read/read.hpp"
#include "rules/check.hpp"
#include "rules/merging.hpp"
#include "rules/reader.hpp"
#include "workbench/load/declared_programs.hpp"
#include "workbench/load/front_ends.hpp"
#include "workbench/load/input_kind.hpp"

namespace graft {
namespace {

std::optional<SourceFile> shipped_source(const std::string& name) {
    const RuleModule* shipped = find_shipped(name).second;
    return shipped != nullptr ? std::optional(SourceFile(std::string(shipped->name), shipped->text)) : std::nullopt;
}

std::vector<SourceFile> read_sources(std::vector<std::string> modules, const ModelRequest& request) {
    modules.insert(modules.end(), request.with.begin(), request.with.end());
    std::vector<SourceFile> sources;
    for (const std::string& name : modules) {
        std::optional<SourceFile> shipped = shipped_source(name);
        sources.push_back(shipped ? std::move(*shipped) : SourceFile::read(name));
    }
    return sources;
}

LoadedModel model_of(Reading reading, const ModelRequest& request) {
    LoadedModel model;
    const bool fine_steps = request.fine_steps || request.observe;  // Merging would hide orders of observed steps.
    if (merges_steps(reading.grammar) && !fine_steps) {
        model.assumptions.emplace_back("merged steps, as the grammar declares them (--steps fine branches at each)",
                                       Assumption::Kind::merged_steps);
    }
    if (request.check && request.check->is_reduced) {
        temporal::narrow_conditions(reading.grammar, request.check->atoms);
    }
    model.grammar = resolve_steps(std::move(reading.grammar), fine_steps);
    for (const std::string& promise : confluence_assumptions(model.grammar)) {
        model.assumptions.emplace_back(promise, Assumption::Kind::trusted);
    }
    for (const ModuleInfo& info : reading.modules) {
        model.sources.emplace_back(info.file);
    }
    return model;
}

ReadOptions read_options(const ModelRequest& request) {
    ReadOptions options{.resolver = shipped_source};
    for (const Assignment& assignment : request.assignments) {
        if (assignment.appends) {
            refuse_usage(fmt::format("{}+= appends to a property of a GROOVE grammar; here, use =", assignment.name));
        }
        options.overrides[assignment.name] = assignment.value;
    }
    return options;
}

void require_overrides_used(const Reading& reading, const ModelRequest& request) {
    for (const Assignment& assignment : request.assignments) {
        if (!reading.used_overrides.contains(assignment.name)) {
            refuse_file(request.input, fmt::format("there is no param or setting '{}' to set{}", assignment.name,
                                                   did_you_mean(assignment.name, reading.overridable)));
        }
    }
}

void replace_start(Grammar& grammar, HostGraph graph, const std::string& file) {
    std::vector<Diagnostic> flaws = check_graph(graph, grammar.types, {std::make_shared<const std::string>(file)});
    if (!flaws.empty()) {
        throw InputError(std::move(flaws));
    }
    grammar.start = std::move(graph);
}

/// The graphs in a grammar's folder that may be among its start graphs, whose names `joined_names` has between `_`s.
std::vector<std::filesystem::path> start_files(const std::filesystem::path& grammar, const std::string& joined_names) {
    const auto as_words = [](std::string name) {
        std::replace(name.begin(), name.end(), '.', '_');
        return '_' + name + '_';
    };
    std::vector<std::filesystem::path> files;
    std::error_code is_no_folder;
    for (const auto& entry : std::filesystem::recursive_directory_iterator(
             grammar, std::filesystem::directory_options::skip_permission_denied, is_no_folder)) {
        if (is_graph_file(entry.path()) &&
            as_words(joined_names).find(as_words(entry.path().stem().string())) != std::string::npos) {
            files.push_back(entry.path());
        }
    }
    return files;
}

}  // namespace

LoadedModel load_groove_grammar(const std::filesystem::path& grammar, const ModelRequest& request) {
    GpsOptions options{.start = request.start,
                       .start_graph = request.start_graph,
                       .properties_file = request.properties_file,
                       .with_disabled_rules = !request.error_rules.empty()};
    for (const Assignment& assignment : request.assignments) {
        options.overrides.push_back({assignment.name, assignment.value, assignment.appends});
    }
    GpsGrammar gps = read_gps(grammar, options);
    for (Rule& rule : gps.disabled_rules) {
        if (std::find(request.error_rules.begin(), request.error_rules.end(), rule.name) != request.error_rules.end()) {
            gps.grammar.rules.push_back(std::move(rule));
        }
    }
    LoadedModel model =
        request.with.empty()
            ? LoadedModel{std::move(gps.grammar)}
            : model_of(add_modules(std::move(gps.grammar), read_sources({}, request), {.resolver = shipped_source}),
                       request);
    const std::vector<std::filesystem::path> starts = start_files(grammar, gps.start_name);
    model.sources.insert(model.sources.end(), starts.begin(), starts.end());
    for (const std::string& start : request.start) {
        model.sources.emplace_back(start + ".gst");
    }
    model.start_name = std::move(gps.start_name);
    model.exploration_strategy = std::move(gps.exploration_strategy);
    return model;
}

LoadedModel load_text_grammar(const std::vector<std::string>& modules, const ModelRequest& request) {
    if (request.start.size() > 1) {
        refuse_usage("only a GROOVE grammar takes several start graphs");
    }
    const std::string start = request.start.empty() ? "" : request.start.front();
    const bool start_is_text = extension_of(start) == ".graft";
    const bool start_is_file = start_is_text || is_graph_file(start);

    ReadOptions options = read_options(request);
    if (!start.empty() && !start_is_file) {
        options.start = start;
    }
    Reading reading = read_modules(read_sources(modules, request), options);
    require_overrides_used(reading, request);
    if (start_is_text) {
        replace_start(reading.grammar, read_modules({SourceFile::read(start)}, options).grammar.start, start);
    } else if (start_is_file) {
        replace_start(reading.grammar, read_host_graph(start), start);
    } else if (request.start_graph) {
        replace_start(reading.grammar, *request.start_graph, request.input.string());
    }
    LoadedModel model = model_of(std::move(reading), request);
    if (!start.empty()) {
        model.start_name = start_is_file ? std::filesystem::path(start).stem().string() : start;
    }
    return model;
}

std::shared_ptr<const declared::Language> load_language(const ModelRequest& request) {
    const RuleModule* shipped = find_shipped(request.semantics).second;
    if (request.semantics.empty() || is_groove_grammar(request.semantics) ||
        (shipped != nullptr && !shipped->alias.empty())) {
        return nullptr;
    }
    static declared::LanguageCache cache;
    std::shared_ptr<const declared::Language> language =
        cache.language(read_sources({request.semantics}, request), read_options(request));
    if (language != nullptr) {
        require_overrides_used(language->reading, request);
    }
    return language;
}

std::optional<LoadedModel> load_declared_program(const ModelRequest& request) {
    const std::shared_ptr<const declared::Language> language = load_language(request);
    if (language == nullptr) {
        return {};
    }
    if (!request.start.empty()) {
        refuse_file(request.input, "a program is its own start graph, so --start cannot name another");
    }
    Reading reading = language->reading;
    reading.grammar.start = language->start_graph(SourceFile::read(request.input));
    if (request.observe && *request.observe != std::vector<std::string>{"rules"}) {
        reading.grammar.settings.symmetry = false;  // Labels name a program's phrases only if those are told apart.
    }
    LoadedModel model = model_of(std::move(reading), request);
    model.narrate = [language](const Grammar& grammar, const Finding& finding) {
        return language->narrate(grammar, finding);
    };
    model.start_name = request.input.stem().string();
    return model;
}

LoadedModel load_test_grammar(const ModelRequest& request, const std::string& test,
                              std::vector<HostGraph>& expected_results) {
    std::vector<std::string> modules{request.input.string(), request.semantics};
    std::erase(modules, "");
    ReadOptions options = read_options(request);
    options.test = test;
    options.start = request.start.empty() ? std::nullopt : std::optional(request.start.front());
    Reading reading = read_modules(read_sources(modules, request), options);
    require_overrides_used(reading, request);
    expected_results = std::move(reading.expected_results);
    LoadedModel model = model_of(std::move(reading), request);
    model.request = request;
    return model;
}

}  // namespace graft
