#include "gxl/read/read.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <deque>

#include "base/xml.hpp"
#include "gxl/read/control/control_resolver.hpp"
#include "gxl/read/graphs/graph_readers.hpp"
#include "gxl/read/labels/text.hpp"
#include "gxl/read/rules/rule_reader.hpp"
#include "gxl/read/rules/type_flags.hpp"
#include "rules/check.hpp"
#include "rules/model/traversal.hpp"

namespace graft::groove {

namespace {

namespace fs = std::filesystem;

using Resources = std::map<std::string, std::string>;

bool creates_nodes(const Level& level) {
    return !level.created_nodes.empty();
}

std::string suggestion(const std::string& name, const Resources& resources) {
    std::vector<std::string> names;
    for (const auto& [known, path] : resources) {
        names.push_back(known);
    }
    return did_you_mean(name, names);
}

class GpsReader {
public:
    GpsReader(const fs::path& path, const GpsOptions& options)
        : options_(options), store_(path, options.files), properties_(read_properties(store_, options, problems_)) {}

    GpsGrammar read() {
        grammar_.name = store_.name();
        grammar_.settings = properties_.settings;
        result_.exploration_strategy = properties_.exploration_strategy;

        read_types();
        const Typing typing(grammar_.types);
        read_start(typing);
        read_rules(typing);
        read_control();
        check();
        keep_symmetry_if_needed();
        return std::move(result_);
    }

private:
    struct RuleFile {
        std::string name;
        GxlGraph source;
        bool is_enabled = true;
        std::optional<RuleGraph> graph;
    };

    SourceFile noted(SourceFile file) {
        problems_.add_source(file);
        return file;
    }

    /// Calls `action` with the name and the content of each listed resource.
    template <typename Action>
    void for_each_active(const NameList& list, std::string_view extension, std::string_view kind,
                         const Action& action) {
        const Resources resources = store_.resources(extension);
        for (const std::string& name : list.names) {
            const auto found = resources.find(name);
            if (found == resources.end()) {
                problems_.error(list.place,
                                fmt::format("the grammar has no {} '{}'{}", kind, name, suggestion(name, resources)));
            } else {
                problems_.attempt([&] { action(name, noted(store_.read(found->second))); });
            }
        }
    }

    void read_control() {
        std::vector<ControlProgram> programs;
        const std::size_t known = problems_.count();
        for_each_active(
            properties_.control_programs, ".gcp", "control program",
            [&](const std::string& name, const SourceFile& file) { programs.push_back(parse_control(file, name)); });
        if (problems_.count() == known) {
            const CalledNames called = qualify_calls(programs);
            resolve_control(programs, called, missing_, properties_, grammar_, problems_);
        }
    }

    /// Faulty types would make every graph and rule look faulty, so the reading ends here.
    void read_types() {
        const std::size_t known = problems_.count();
        std::vector<GxlGraph> sources;
        for_each_active(properties_.type_graphs, ".gty", "type graph",
                        [&](const std::string& name, const SourceFile& file) {
                            sources.push_back(parse_groove_gxl(file, fmt::format("type graph '{}'", name)));
                        });
        grammar_.types = read_type_graphs(sources, problems_);
        problems_.add(check_grammar(grammar_));
        grammar_.is_checked = true;
        if (problems_.count() != known) {
            problems_.throw_if_any();
        }
    }

    std::vector<GxlGraph> start_sources() {
        std::vector<GxlGraph> sources;
        const auto add = [&](const std::string& name, const SourceFile& file) {
            sources.push_back(parse_gxl(file, fmt::format("graph '{}'", name)));
            result_.start_name += (result_.start_name.empty() ? "" : "_") + name;
        };
        if (options_.start.empty()) {
            if (properties_.start_graphs.names.empty()) {
                problems_.error(store_.place(), "the grammar has no active start graph; name one with --start");
            }
            for_each_active(properties_.start_graphs, ".gst", "start graph", add);
        }
        const Resources graphs = store_.resources(".gst");
        for (const std::string& start : options_.start) {
            problems_.attempt([&] {
                std::error_code ignored;
                for (const fs::path& path : {fs::path(start), fs::path(start + ".gst")}) {
                    if (!graphs.contains(start) && fs::is_regular_file(path, ignored)) {
                        add(path.stem().string(), noted(xml::read(path)));
                        return;
                    }
                }
                std::string name = start.substr(0, start.size() - (start.ends_with(".gst") ? 4 : 0));
                std::ranges::replace(name, '/', '.');
                for_each_active({{name}, store_.place()}, ".gst", "start graph", add);
            });
        }
        return sources;
    }

    void read_start(const Typing& typing) {
        const std::size_t known = problems_.count();
        Place place = store_.place();
        if (options_.start_graph) {
            grammar_.start = *options_.start_graph;
            problems_.add(check_graph(grammar_.start, grammar_.types, place));
        } else {
            const std::vector<GxlGraph> sources = start_sources();
            grammar_.start = read_host_graphs(sources, typing, problems_);
            place = sources.size() == 1 ? sources.front().place() : place;
        }
        if (problems_.count() == known && grammar_.settings.type_policy != Policy::ignore) {
            for (const std::string& message : broken_constraints(grammar_.start, typing)) {
                problems_.error(place, "start graph: " + message);
            }
        }
    }

    /// Early grammars put a rule's priority in its file's name, as in `2.eat.gpr`.
    RuleFile read_rule_file(std::string name, const std::string& path) {
        const std::string stem = fs::path(path).stem().string();
        const std::string priority = stem.substr(0, stem.find('.'));
        const bool has_priority = priority != stem && to_number<unsigned>(priority);
        if (has_priority) {
            name.erase(name.size() - stem.size(), priority.size() + 1);
        }
        RuleFile rule{name, parse_groove_gxl(noted(store_.read(path)), fmt::format("rule '{}'", name))};
        if (has_priority) {
            rule.source.properties["priority"] = priority;
        }
        rule.is_enabled = is_enabled(rule);
        if (rule.is_enabled && !std::ranges::all_of(split(name, "."), is_hyphenated_name)) {
            rule.source.report(problems_, "that is not a valid name; rename the file, or remove it if it is a copy");
        }
        return rule;
    }

    bool is_enabled(const RuleFile& rule) {
        const auto policy = properties_.action_policies.find(rule.name);
        if (policy != properties_.action_policies.end() && !policy->second) {
            return false;
        }
        const auto forced = properties_.rule_enabling.find(rule.name);
        return forced != properties_.rule_enabling.end() ? forced->second
                                                         : rule_switch(rule.source, "enabled", true, problems_);
    }

    std::deque<RuleFile> read_rule_files() {
        std::deque<RuleFile> rules;
        Resources names;
        for (const auto& entry : store_.resources(".gpr")) {
            std::string name = entry.first;
            problems_.attempt([&] { name = rules.emplace_back(read_rule_file(name, entry.second)).name; });
            names.insert({name, entry.second});
            missing_.faulty.insert(name);
        }
        const auto check_names = [&](const auto& settings, const Place& place) {
            for (const auto& [name, setting] : settings) {
                if (!names.contains(name)) {
                    problems_.error(place,
                                    fmt::format("the grammar has no rule '{}'{}", name, suggestion(name, names)));
                }
            }
        };
        check_names(properties_.rule_enabling, properties_.rule_enabling_place);
        check_names(properties_.action_policies, properties_.action_policy_place);
        return rules;
    }

    void read_rules(const Typing& typing) {
        std::deque<RuleFile> rules = read_rule_files();
        std::vector<RuleGraph*> graphs;
        for (RuleFile& rule : rules) {
            in_context(rule, typing,
                       [&](const RuleContext& context) { rule.graph = analyse_rule(rule.source, context); });
            if (rule.graph) {
                graphs.push_back(&*rule.graph);
            }
        }
        const auto needs_flags = [&](const RuleGraph* rule) {
            return needs_type_flags(*rule, properties_.check_dangling);
        };
        if (!typing.is_typed() && (needs_type_flags(grammar_.start) || std::ranges::any_of(graphs, needs_flags))) {
            use_type_flags(grammar_.start, graphs);
        }
        for (RuleFile& rule : rules) {
            add_rule(rule, typing);
        }
    }

    /// A disabled rule is read only on request, and its errors and warnings go unheard.
    template <typename Action>
    void in_context(const RuleFile& rule, const Typing& typing, const Action& action) {
        if (rule.is_enabled) {
            action({properties_, typing, problems_, grammar_.warnings});
        } else if (options_.with_disabled_rules) {
            Diagnostics unheard{most_text_errors};
            std::vector<std::string> unheeded;
            // The last error that it has room for is thrown.
            Diagnostics().attempt([&] { action({properties_, typing, unheard, unheeded}); });
        }
    }

    void add_rule(RuleFile& file, const Typing& typing) {
        std::optional<Rule> rule;
        if (file.graph) {
            in_context(file, typing, [&](const RuleContext& context) {
                rule = translate_rule(file.name, std::move(*file.graph), context);
            });
        }
        if (rule || !file.is_enabled) {
            missing_.faulty.erase(file.name);
        }
        if (file.is_enabled) {
            if (rule) {
                grammar_.rules.push_back(std::move(*rule));
            }
            return;
        }
        missing_.disabled.insert(file.name);
        if (rule && check_grammar({.settings = grammar_.settings, .types = grammar_.types, .rules = {*rule}}).empty()) {
            result_.disabled_rules.push_back(std::move(*rule));
        }
    }

    /// The start graph has been checked. After errors, the control program lacks calls and would mislead.
    void check() {
        HostGraph start = std::exchange(grammar_.start, {});
        if (!problems_.empty()) {
            grammar_.procedures.clear();
            grammar_.main.reset();
        }
        problems_.add(check_grammar(grammar_));
        problems_.throw_if_any();
        grammar_.start = std::move(start);
    }

    void keep_symmetry_if_needed() {
        if (!grammar_.settings.symmetry &&
            std::ranges::any_of(grammar_.rules, [](const Rule& rule) { return any_level(rule.top, creates_nodes); })) {
            grammar_.settings.symmetry = true;
            grammar_.warnings.emplace_back(
                "checkIsomorphism=false is not honoured, because rules create nodes; states count up to isomorphism");
        }
    }

    const GpsOptions& options_;
    Store store_;
    Diagnostics problems_{most_text_errors};
    Properties properties_;
    GpsGrammar result_;
    Grammar& grammar_ = result_.grammar;
    MissingRules missing_;
};

}  // namespace

}  // namespace graft::groove

namespace graft {

GpsGrammar read_gps(const std::filesystem::path& path, const GpsOptions& options) {
    return groove::GpsReader(path, options).read();
}

HostGraph read_host_graph(const std::filesystem::path& path) {
    std::vector<groove::GxlGraph> sources;
    sources.push_back(groove::parse_gxl(xml::read(path), fmt::format("graph '{}'", path.stem().string())));
    Diagnostics problems{most_text_errors};
    problems.add_source(sources.front().file);
    const TypeGraph untyped;
    HostGraph graph = groove::read_host_graphs(sources, groove::Typing(untyped), problems);
    problems.throw_if_any();
    return graph;
}

}  // namespace graft
