#include "rules/reader.hpp"

#include <algorithm>
#include <mutex>

#include "base/containers.hpp"
#include "rules/check.hpp"
#include "rules/lower/lower.hpp"
#include "rules/model/epilogue.hpp"
#include "rules/reading_memo.hpp"
#include "rules/text/words.hpp"

namespace graft {
namespace {

using lower::in_quotes;
using text::Declaration;

/// Tells whether there is a setting of that name.
bool assign_setting(Settings& settings, const std::string& name, const std::string& word, const Place& place,
                    lower::Reporter& reporter) {
    bool exists = false;
    text::for_each_setting(settings, [&](std::string_view own_name, auto& member, const auto& words) {
        if (own_name != name) {
            return;
        }
        exists = true;
        if (const auto meaning = words.meaning(word)) {
            member = *meaning;
        } else {
            reporter.error(place, in_quotes(name) + " is " + words.listing() + ", not " + in_quotes(word));
        }
    });
    return exists;
}

void read_settings(const lower::Definitions& definitions, const ReadOptions& options, lower::Reporter& reporter,
                   Reading& reading) {
    Settings& settings = reading.grammar.settings;
    text::for_each_setting(settings, [&](std::string_view name, const auto& /*member*/, const auto& /*words*/) {
        reading.overridable.emplace_back(name);
    });
    for (const Declaration* setting : definitions.all(Declaration::Kind::setting)) {
        const text::Term& word = setting->terms.front();
        if (!assign_setting(settings, setting->name, word.text, word.place, reporter)) {
            reporter.error(setting->place, "unknown setting " + in_quotes(setting->name) +
                                               did_you_mean(setting->name, reading.overridable));
        }
    }
    for (const auto& [name, word] : options.overrides) {
        if (definitions.find(Declaration::Kind::param, name) != nullptr ||
            assign_setting(settings, name, word, {}, reporter)) {
            reading.used_overrides.insert(name);
        }
    }
    // A grammar that follows GROOVE compares reals as GROOVE does, unless it says otherwise.
    const bool sets_reals =
        options.overrides.contains("reals") ||
        std::ranges::count(definitions.all(Declaration::Kind::setting), "reals", &Declaration::name) != 0;
    if (!settings.strict && !sets_reals && settings.reals == Reals::exact) {
        settings.reals = Reals::tolerant;
    }
    std::ranges::copy(definitions.names(Declaration::Kind::param), std::back_inserter(reading.overridable));
}

void read_start(const ReadOptions& options, const Place& root, lower::Context& context, Reading& reading) {
    const std::vector<const Declaration*> graphs = context.definitions.all(Declaration::Kind::start);
    const Declaration* chosen = context.definitions.find(Declaration::Kind::start, options.start.value_or(""));
    if (chosen == nullptr && !options.start && !graphs.empty() && reading.grammar.start.nodes.empty()) {
        chosen = graphs.front();
    }
    std::string listing;
    for (const Declaration* declaration : graphs) {
        HostGraph graph = lower::lower_start(*declaration, context);
        if (declaration == chosen) {
            reading.grammar.start = std::move(graph);
        }
        if (!declaration->name.empty()) {
            reading.start_names.push_back(declaration->name);
            listing += (listing.empty() ? "; it has " : ", ") + in_quotes(declaration->name);
        }
    }
    if (chosen == nullptr && options.start) {
        context.reporter.error(root, "the grammar has no start graph " + in_quotes(*options.start) + listing);
    }
}

/// A pattern or path is checked where it is used, so each is also used once in a rule that is thrown away.
void check_expansions(lower::Context& context) {
    for (const Declaration* pattern : context.definitions.all(Declaration::Kind::pattern)) {
        const bool is_typed = std::ranges::none_of(pattern->parameters, [](const text::ParameterSyntax& parameter) {
            return parameter.type.kind == text::TypeSyntax::Kind::missing;
        });
        if (is_typed) {
            lower::lower_rule(*pattern, context);
        }
    }
    for (const Declaration* path : context.definitions.all(Declaration::Kind::path)) {
        if (!context.schema.hierarchy().fields(path->name).empty()) {
            context.reporter.error(path->place, in_quotes(path->name) + " is the name of a field too");
        }
        if (path->has_body) {
            const text::Term anything{.kind = text::Term::Kind::anything, .place = path->place};
            const text::Term shape{.kind = text::Term::Kind::path, .path_kind = Path::Kind::star, .parts = path->terms};
            const text::Term use{.kind = text::Term::Kind::chain, .parts = {anything, shape, anything}};
            lower::lower_rule({.name = path->name, .place = path->place, .has_body = true, .terms = {use}}, context);
        }
    }
}

/// The checks that hold for any notation, but not on what is known to be incomplete.
void check_whole(const Grammar& grammar, const std::vector<Place>& faulty_places, Diagnostics& diagnostics) {
    std::set<std::tuple<std::string, int, int>> places;
    for (const Place& place : faulty_places) {
        places.emplace(*place.file, place.line, place.column);
    }
    std::vector<Diagnostic> errors = check_grammar(grammar);
    std::erase_if(errors, [&](const Diagnostic& error) {
        return places.contains({error.file, error.line, error.column});
    });
    diagnostics.add(errors);
}

/// The blocks of all modules, in their order.
void read_syntax(std::optional<Grammar> elaboration, lower::Context& context, Reading& reading) {
    const std::vector<const Declaration*> blocks = context.definitions.all(Declaration::Kind::syntax);
    const auto syntax = std::make_shared<ConcreteSyntax>(ConcreteSyntax{.elaboration = std::move(elaboration)});
    for (const Declaration* block : blocks) {
        append(syntax->productions, block->syntax->productions);
        append(syntax->tokens, block->syntax->tokens);
        append(syntax->comments, block->syntax->comments);
        append(syntax->newline_texts, block->syntax->newline_texts);
        append(syntax->priorities, block->syntax->priorities);
        append(syntax->scopes, block->syntax->scopes);
        syntax->is_caseless |= block->syntax->is_caseless;
    }
    for (const auto& [field, enumeration] : context.values.enumeration_fields) {
        std::ranges::transform(enumeration->terms, std::back_inserter(syntax->enumerations[field]), &text::Term::text);
    }
    for (const Declaration* search : context.definitions.all(Declaration::Kind::search)) {
        append(syntax->search_hints, search->syntax->search_hints);
        for (const Declaration& filter : search->parts) {
            syntax->search_filters.push_back(lower::lower_rule(filter, context));
        }
    }
    reading.syntax = blocks.empty() ? nullptr : syntax;
}

const Declaration* chosen_test(const lower::Definitions& definitions, const std::vector<SourceFile>& roots,
                               const ReadOptions& options) {
    for (const Declaration* test : definitions.all(Declaration::Kind::test)) {
        if (test->name == options.test && *test->place.file == roots.front().name()) {
            return test;
        }
    }
    return nullptr;
}

void read_test_graphs(const Declaration& test, lower::Context& context, Reading& reading) {
    if (test.has_start) {
        reading.grammar.start = lower::lower_start(test, context);
    }
    for (const Declaration& result : test.parts) {
        reading.expected_results.push_back(lower::lower_start(result, context));
    }
}

void read_garbage(lower::Context& context, Grammar& grammar) {
    const std::vector<const Declaration*> declarations = context.definitions.all(Declaration::Kind::garbage);
    std::vector<std::string> types;
    for (const Declaration* garbage : declarations) {
        for (const text::Term& type : garbage->terms) {
            if (context.reporter.attempt([&] { context.schema.check_type(type.text, type.place); })) {
                types.push_back(type.text);
            }
        }
    }
    if (!types.empty()) {
        collect_garbage(grammar, types, declarations.front()->place);
    }
}

void read_into(Reading& reading, const std::vector<SourceFile>& roots, const ReadOptions& options,
               Diagnostics& diagnostics) {
    lower::Reporter reporter(diagnostics);
    Grammar& grammar = reading.grammar;
    std::vector<text::LoadedModule> modules = text::load_modules(roots, options, diagnostics);
    for (const text::LoadedModule& loaded : modules) {
        reading.modules.push_back(loaded.info);
        reporter.excuse(loaded.syntax.unparsed_names);
        if (grammar.name.empty() && loaded.info.file == roots.front().name()) {
            grammar.name = loaded.info.name;
        }
    }

    const lower::Definitions definitions(modules, grammar, reporter);
    read_settings(definitions, options, reporter, reading);
    lower::Values values(definitions, options.overrides, grammar.settings, reporter);
    for (const Declaration* param : definitions.all(Declaration::Kind::param)) {
        reporter.attempt([&] { values.named_constant({.text = param->name, .place = param->place}); });
    }
    lower::lower_types(definitions, values, reporter, grammar.types);
    lower::Schema schema(grammar.types, definitions, reporter);
    lower::Context context{definitions, values, schema, reporter, {}};
    for (const Declaration* rule : definitions.all(Declaration::Kind::rule)) {
        grammar.rules.push_back(lower::lower_rule(*rule, context));
    }
    for (const Declaration* function : definitions.all(Declaration::Kind::function)) {
        if (definitions.find(Declaration::Kind::pattern, function->name) != nullptr) {
            reporter.error(function->place, in_quotes(function->name) + " is the name of a pattern too");
        }
        grammar.functions.push_back(lower::lower_rule(*function, context));
    }
    check_expansions(context);
    const Declaration* test = chosen_test(definitions, roots, options);
    std::optional<Declaration> applied;
    if (test != nullptr && test->applied) {
        applied = {
            .kind = Declaration::Kind::control, .place = test->place, .has_body = true, .statement = *test->applied};
    }
    std::optional<Grammar> elaboration = lower::lower_control(context, grammar, applied);
    if (applied) {
        grammar.initial_recipe.reset();
    }
    if (elaboration) {
        check_whole(*elaboration, context.faulty_places, diagnostics);
        elaboration->is_checked = true;
    }
    read_syntax(std::move(elaboration), context, reading);
    read_start(options, roots.empty() ? Place{} : roots.front().place(), context, reading);
    if (test != nullptr) {
        read_test_graphs(*test, context, reading);
    }
    check_whole(grammar, context.faulty_places, diagnostics);
    if (diagnostics.empty()) {
        read_garbage(context, grammar);
    }
    grammar.is_checked = true;
    grammar.warnings.insert(grammar.warnings.end(), reporter.warnings().begin(), reporter.warnings().end());
}

struct RememberedReadings {
    using Resolver = std::optional<SourceFile> (*)(const std::string&);
    using Question = std::tuple<std::vector<std::string>, std::uintptr_t, std::map<std::string, std::string>,
                                std::optional<std::string>>;

    /// A front end that writes a module for each program would otherwise fill the memory.
    static constexpr std::size_t most = 64;

    std::mutex mutex;
    int memos = 0;
    std::map<Question, std::shared_ptr<const Reading>> readings;
};

RememberedReadings& remembered() {
    static RememberedReadings shared;
    return shared;
}

}  // namespace

ReadingMemo::ReadingMemo() {
    const std::scoped_lock lock(remembered().mutex);
    ++remembered().memos;
}

ReadingMemo::~ReadingMemo() {
    const std::scoped_lock lock(remembered().mutex);
    if (--remembered().memos == 0) {
        remembered().readings.clear();
    }
}

Reading read_modules(const std::vector<SourceFile>& roots, const ReadOptions& options) {
    RememberedReadings& memory = remembered();
    std::unique_lock lock(memory.mutex);
    // Only a plain function can be told to be the same resolver as before.
    const auto* resolver = options.resolver.target<RememberedReadings::Resolver>();
    if (memory.memos == 0 || resolver == nullptr || options.test) {
        lock.unlock();
        return add_modules({}, roots, options);
    }
    RememberedReadings::Question question{
        {}, reinterpret_cast<std::uintptr_t>(*resolver), options.overrides, options.start};
    for (const SourceFile& root : roots) {
        std::get<0>(question).insert(std::get<0>(question).end(), {root.name(), std::string(root.text())});
    }
    const auto known = memory.readings.find(question);
    std::shared_ptr<const Reading> reading = known == memory.readings.end() ? nullptr : known->second;
    lock.unlock();
    if (reading == nullptr) {
        reading = std::make_shared<const Reading>(add_modules({}, roots, options));
        lock.lock();
        if (memory.memos != 0 && memory.readings.size() < RememberedReadings::most) {
            memory.readings.emplace(std::move(question), reading);
        }
        lock.unlock();
    }
    return *reading;
}

Reading add_modules(Grammar base, const std::vector<SourceFile>& roots, const ReadOptions& options) {
    Diagnostics diagnostics(most_text_errors);
    Reading reading{.grammar = std::move(base)};
    diagnostics.attempt([&] { read_into(reading, roots, options, diagnostics); });
    diagnostics.throw_if_any();
    return reading;
}

}  // namespace graft
