#include "workbench/load/load.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "analysis/error_rules.hpp"
#include "base/source.hpp"
#include "engine/unwatched.hpp"
#include "gxl/read/read.hpp"
#include "workbench/load/declared_programs.hpp"
#include "workbench/load/front_ends.hpp"
#include "workbench/load/grammar_files.hpp"
#include "workbench/output/formats.hpp"

namespace graft {
namespace {

/// What is neither shipped nor a path from here may lie beside the input, and may lack its `.graft`.
std::string located_module(const std::string& name, const std::filesystem::path& input) {
    if (name.empty() || find_shipped(name).second != nullptr || std::filesystem::exists(name)) {
        return name;
    }
    const std::filesystem::path beside = input.parent_path() / name;
    for (const std::string& file : {name + ".graft", beside.string(), beside.string() + ".graft"}) {
        if (std::filesystem::is_regular_file(file)) {
            return file;
        }
    }
    return name;
}

/// Splits `NAME+FILE+FILE`. A `+` that is part of an existing path stays.
void choose_semantics(ModelRequest& request, const std::string& semantics) {
    std::vector<std::string> parts = split(semantics, '+');
    std::vector<std::string> names;
    while (!parts.empty()) {
        std::size_t taken = 1;
        std::string name = parts.front();
        std::string joined = name;
        for (std::size_t count = 2; count <= parts.size(); ++count) {
            joined += '+' + parts[count - 1];
            if (std::filesystem::exists(joined)) {
                taken = count;
                name = joined;
            }
        }
        names.push_back(std::move(name));
        parts.erase(parts.begin(), parts.begin() + static_cast<std::ptrdiff_t>(taken));
    }
    for (std::string& name : names) {
        name = located_module(name, request.input);
    }
    request.semantics = names.front();
    request.with.insert(request.with.end(), names.begin() + 1, names.end());
}

void require_semantics_exists(const std::string& semantics) {
    if (semantics.empty() || find_shipped(semantics).second != nullptr || std::filesystem::exists(semantics)) {
        return;
    }
    std::string names;
    for (const FrontEnd& front_end : front_ends()) {
        for (const RuleModule& shipped : front_end.modules) {
            names += shipped.alias.empty() ? "" : fmt::format("{}{}", names.empty() ? "" : ", ", shipped.alias);
        }
    }
    refuse_file(
        semantics,
        semantics.find(',') != std::string::npos
            ? "no such file; this command takes one semantics, and graft compare takes several"
            : fmt::format("no such file, and this version of graft ships no semantics of that name ({})", names));
}

const FrontEnd* owner_of(const Grammar& grammar) {
    const auto owns = [&](const FrontEnd& front_end) { return front_end.owns && front_end.owns(grammar); };
    const auto found = std::find_if(front_ends().begin(), front_ends().end(), owns);
    return found == front_ends().end() ? nullptr : &*found;
}

/// Refuses the options that are some other language's.
void require_options_of(const FrontEnd* language, const ModelRequest& request) {
    for (const auto& option : request.options) {
        const auto is_among = [&](const std::vector<LanguageOption>& options) {
            return std::ranges::count(options, option.first, &LanguageOption::name) != 0;
        };
        if (language != nullptr && is_among(language->options)) {
            continue;
        }
        for (const FrontEnd& owner : front_ends()) {
            if (is_among(owner.options) || std::ranges::any_of(owner.commands, is_among, &LanguageCommand::options)) {
                refuse_file(request.input, fmt::format("{} is for {}{}", option.first, owner.inputs,
                                                       is_among(owner.options) ? "" : ", as the only input"));
            }
        }
        refuse_usage(fmt::format("there is no option {}", option.first));
    }
}

LoadedModel load_in(const FrontEnd& front_end, ModelRequest& request, const FrontEnd*& language) {
    language = &front_end;
    request.fine_steps |= request.observe && !front_end.has_observations;
    return front_end.load(request);
}

Observation observation_named(const std::vector<std::string>& words) {
    std::optional<Observation> observation = general_observation(words.empty() ? "labels" : words.front());
    if (!observation || words.size() > 1) {
        refuse_usage("for this input, --observe takes one of labels, rules and output; --show picks labels by name");
    }
    return std::move(*observation);
}

LoadedModel load_start_graph(ModelRequest& request, const FrontEnd*& language) {
    if (!request.start.empty()) {
        refuse_file(request.input, "this is a start graph, so --start cannot name another");
    }
    request.start_graph = read_host_graph(request.input);
    if (request.semantics.empty()) {
        return load_text_grammar({}, request);
    }
    if (const FrontEnd* front_end = find_shipped(request.semantics).first) {
        return load_in(*front_end, request, language);
    }
    if (is_groove_grammar(request.semantics)) {
        return load_groove_grammar(request.semantics, request);
    }
    LoadedModel model = load_text_grammar({request.semantics}, request);
    const FrontEnd* owner = owner_of(model.grammar);
    return owner != nullptr ? load_in(*owner, request, language) : std::move(model);
}

LoadedModel load_program(const FrontEnd& front_end, ModelRequest& request, const FrontEnd*& language) {
    if (request.semantics.empty() || !is_groove_grammar(request.semantics)) {
        return load_in(front_end, request, language);
    }
    const ModelRequest program{.input = request.input, .start = request.start, .assignments = request.assignments};
    request.start_graph = front_end.load(program).grammar.start;
    ModelRequest rest = request;
    rest.assignments.clear();
    return load_groove_grammar(request.semantics, rest);
}

[[noreturn]] void refuse_input(const std::filesystem::path& input) {
    std::string message = "graft cannot tell what this is; it reads:";
    for (const std::string& kind : input_kinds()) {
        message += fmt::format("\n  {}", kind);
    }
    refuse_file(input, message + "\nFor a file with another name, give --format.");
}

/// Sets `language` if a front end made the model.
LoadedModel load_by_kind(const InputKind& kind, ModelRequest& request, const FrontEnd*& language) {
    const std::filesystem::path& input = request.input;
    if (kind.notation == InputKind::Notation::groove_grammar) {
        if (!request.semantics.empty()) {
            refuse_file(input,
                        "a GROOVE grammar is its own semantics; to run one start graph under several grammars, "
                        "give its .gst file as the input and the grammars to --semantics");
        }
        return load_groove_grammar(input, request);
    }
    if (request.properties_file) {
        refuse_file(input, "only a GROOVE grammar takes a properties file");
    }
    require_semantics_exists(request.semantics);
    if (kind.notation == InputKind::Notation::graph) {
        LoadedModel model = load_start_graph(request, language);
        model.start_name = input.stem().string();
        return model;
    }
    if (kind.notation == InputKind::Notation::rules) {
        if (request.semantics.empty()) {
            return load_text_grammar({input.string()}, request);
        }
        if (is_groove_grammar(request.semantics)) {
            refuse_file(request.semantics,
                        "the semantics of a .graft grammar is a .graft module, not a GROOVE grammar");
        }
        return load_text_grammar({input.string(), request.semantics}, request);
    }
    if (kind.front_end == nullptr) {
        std::optional<LoadedModel> model = load_declared_program(request);
        if (!model) {
            refuse_input(input);
        }
        return std::move(*model);
    }
    return load_program(*kind.front_end, request, language);
}

void make_error_rules(Grammar& grammar, const std::vector<std::string>& names) {
    for (const std::string& name : names) {
        if (!make_error_rule(grammar, name)) {
            std::vector<std::string> rules;
            std::transform(grammar.rules.begin(), grammar.rules.end(), std::back_inserter(rules),
                           [](const Rule& rule) { return rule.name; });
            refuse_usage(fmt::format("--error-rule: there is no rule '{}'{}", name, did_you_mean(name, rules)));
        }
    }
}

std::set<std::filesystem::path> files_read(const ModelRequest& request, const LoadedModel& model) {
    std::set<std::filesystem::path> files{request.input, request.semantics};
    files.insert(request.with.begin(), request.with.end());
    files.insert(request.start.begin(), request.start.end());
    files.insert(model.sources.begin(), model.sources.end());
    if (request.properties_file) {
        files.insert(*request.properties_file);
    }
    for (const Rule& rule : model.grammar.rules) {
        // Not GROOVE's rule files: there may be thousands, and no output has their extension.
        if (rule.place.file && rule.place.file->ends_with(".graft")) {
            files.emplace(*rule.place.file);
        }
    }
    return files;
}

}  // namespace

LoadedModel load_input(ModelRequest request) {
    const Unwatched reading;
    const InputKind kind = kind_of_input(request);
    const std::string semantics = request.semantics;
    choose_semantics(request, semantics);
    // Merging keeps visible only what the error rules read, and these are not error rules yet.
    request.fine_steps |= !request.error_rules.empty();
    try {
        const FrontEnd* language = nullptr;
        LoadedModel model = load_by_kind(kind, request, language);
        require_options_of(language, request);
        if (request.symmetry && !model.heeds_symmetry) {
            refuse_file(request.input,
                        "--symmetry is for inputs whose parts have names to ignore, and not for this one");
        }
        if (kind.is_transition_system()) {
            require_whole_state_space(request.input, model.vocabulary.action_names);
        }
        make_error_rules(model.grammar, request.error_rules);
        if (request.observe && !model.observation) {
            model.observation = observation_named(*request.observe);
        }
        if (const FrontEnd* owner = owner_of(model.grammar)) {
            model.narrate = owner->narrate;
        }
        if (!semantics.empty()) {
            model.semantics = semantics;
        }
        model.files = files_read(request, model);
        request.start_graph.reset();
        model.request = request;
        return model;
    } catch (const InputError& error) {
        throw with_file(error, request.input);
    }
}

ModelRequest with_located_semantics(ModelRequest request) {
    choose_semantics(request, std::string(request.semantics));
    require_semantics_exists(request.semantics);
    return request;
}

InputError with_file(const InputError& error, const std::filesystem::path& file) {
    std::vector<Diagnostic> diagnostics = error.diagnostics();
    for (Diagnostic& diagnostic : diagnostics) {
        if (diagnostic.file.empty()) {
            diagnostic.file = file.string();
        }
    }
    return InputError(std::move(diagnostics));
}

}  // namespace graft
