#include "gxl/write/write.hpp"

#include <fmt/core.h>

#include <boost/algorithm/string/join.hpp>
#include <boost/algorithm/string/replace.hpp>
#include <set>

#include "gxl/write/expressions.hpp"
#include "gxl/write/names.hpp"
#include "gxl/write/notation.hpp"
#include "gxl/write/stages.hpp"
#include "gxl/write/traversal.hpp"
#include "rules/model/traversal.hpp"

namespace graft {
namespace gps_writer {
namespace {

/// A Java format over the rule's parameters; empty if the text needs more than these.
std::optional<std::string> format_string(const Template& parts, const std::vector<Parameter>& parameters) {
    std::string format;
    std::ptrdiff_t next = 0;
    for (const Expression& part : parts) {
        if (part.kind == Expression::Kind::constant) {
            format += boost::replace_all_copy(to_text(part.constant), "%", "%%");
            continue;
        }
        const auto parameter = std::ranges::find(parameters, part.variable, &Parameter::variable);
        if (!is_variable(part) || parameter == parameters.end()) {
            return std::nullopt;
        }
        const std::ptrdiff_t position = parameter - parameters.begin();
        format += position == next ? "%s" : fmt::format("%{}$s", position + 1);
        next += position == next ? 1 : 0;
    }
    return fits_xml(format) ? std::optional(format) : std::nullopt;
}

std::string role_text(const Rule& rule) {
    if (rule.role == Role::step) {
        return "transformer";
    }
    if (rule.role == Role::condition || rule.only_when_stuck) {
        return "condition";
    }
    return rule.role == Role::invariant ? "invariant" : "forbidden";
}

/// Whether `chosen` holds for a value of the start graph, or for a part of a rule's expression, given with its sort.
bool has_term(const Grammar& grammar, const std::function<bool(const Expression&, Sort)>& chosen) {
    bool found = std::ranges::any_of(grammar.start.edges, [&](const HostEdge& edge) {
        const auto* value = std::get_if<Value>(&edge.target);
        return value != nullptr && chosen(Expression::of_constant(*value), sort_of(*value));
    });
    for (const Rule& rule : grammar.rules) {
        for_each_level(rule.top, [&](const Level& level) {
            for_each_expression(level, [&](const Expression& whole) {
                for_each_subterm(whole, [&](const Expression& part) {
                    found = found || chosen(part, expression_sort(part, rule.variables));
                });
            });
        });
    }
    return found;
}

bool is_real(const Expression& /*term*/, Sort sort) {
    return sort == Sort::real;
}

bool may_divide_by_zero(const Expression& term, Sort /*sort*/) {
    return term.kind == Expression::Kind::operation && (term.op == Operator::divide || term.op == Operator::modulo) &&
           term.operands[1].kind != Expression::Kind::constant;
}

bool is_negative_zero(const Expression& term, Sort sort) {
    return sort == Sort::real && term.kind == Expression::Kind::constant && to_text(term.constant) == "-0.0";
}

bool exceeds_32_bits(const Expression& term, Sort sort) {
    return sort == Sort::integer && term.kind == Expression::Kind::constant &&
           in_algebra(term.constant, Algebra::int32) != term.constant;
}

class GpsWriter {
public:
    explicit GpsWriter(Grammar grammar) : grammar_(std::move(grammar)) {}

    GpsFolder run() {
        refuse_computations();
        describe_differences();
        constraints_to_rules(grammar_);
        lower_stuck_errors(grammar_, folder_.warnings);
        attempt([&] { lower_control(grammar_, folder_.warnings); });
        attempt([&] { checks_dangling_ = unify_dangling_check(grammar_); });
        fit_types(grammar_);
        rename_labels(grammar_, folder_.warnings);
        rename_actions(grammar_, folder_.warnings);

        write_rules();
        write_control();
        attempt({}, "", [&] { folder_.files["start.gst"] = host_graph_gxl(grammar_.start, "start"); });
        if (!grammar_.types.nodes.empty()) {
            folder_.files["type.gty"] = type_graph_gxl(grammar_.types, "type");
        }
        write_properties();
        if (!refusals_.empty()) {
            throw InputError(std::move(refusals_));
        }
        return std::move(folder_);
    }

private:
    template <typename Work>
    void attempt(const Work& work) {
        try {
            work();
        } catch (const InputError& error) {
            refusals_.insert(refusals_.end(), error.diagnostics().begin(), error.diagnostics().end());
        }
    }

    template <typename Work>
    void attempt(const Place& place, const std::string& owner, const Work& work) {
        try {
            work();
        } catch (const Inexpressible& construct) {
            refusals_.push_back(refusal(place, owner, construct.what()).diagnostics().front());
        }
    }

    void warn(std::string message) { folder_.warnings.push_back(std::move(message)); }

    template <typename Predicate>
    void warn_of_rules(const Predicate& chosen, const std::string& message) {
        std::set<std::string> names;
        for (const Rule& rule : grammar_.rules) {
            if (chosen(rule)) {
                names.insert(rule.name);
            }
        }
        if (!names.empty()) {
            warn(message + ": " + boost::join(names, ", "));
        }
    }

    /// Functions and ranges have no counterpart. An outcome or a recipe's label changes no state space.
    void refuse_computations() {
        for (const Rule& rule : grammar_.rules) {
            std::set<std::string> constructs;
            for_each_function_call(rule, [&](const Expression& call) {
                constructs.insert("a call of the def '" + call.function() + "'");
            });
            for_each_level(rule.top, [&](const Level& level) {
                for_each_expression(level, [&](const Expression& whole) {
                    for_each_subterm(whole, [&](const Expression& part) {
                        if (part.kind == Expression::Kind::operation && part.op == Operator::within) {
                            constructs.insert("a choice from a range or an enumeration");
                        }
                    });
                });
            });
            for (const std::string& construct : rule.gives_outcome ? std::set<std::string>{} : constructs) {
                refusals_.push_back(refusal(rule.place, rule.name, construct).diagnostics().front());
            }
        }
        if (!refusals_.empty()) {
            throw InputError(std::move(refusals_));
        }
        if (std::erase_if(grammar_.rules, [](const Rule& rule) { return rule.gives_outcome; }) != 0) {
            warn("GROOVE has no outcomes, so the 'outcome' declarations are left out");
        }
        if (!std::ranges::all_of(grammar_.procedures, &Template::empty, &Procedure::label)) {
            warn("GROOVE labels a recipe by its name and arguments, so the labels of recipes are left out");
        }
        warn_of_rules(std::mem_fn(&Rule::is_observable), "GROOVE has no 'observable', so these are ordinary rules");
    }

    void describe_differences() {
        const Settings& settings = grammar_.settings;
        if (settings.reals == Reals::exact && has_term(grammar_, is_real)) {
            warn("GROOVE compares reals with a tolerance, so those that are close become equal");
        }
        if (has_term(grammar_, is_negative_zero)) {
            warn("GROOVE reads the literal -0.0 as 0.0");
        }
        if (settings.reports_arithmetic() && has_term(grammar_, may_divide_by_zero)) {
            warn("GROOVE has no error 'arithmetic': a match that divides by zero is no match");
        }
        if (settings.algebra == Algebra::int64 || settings.algebra == Algebra::checked) {
            const bool has_reals = has_term(grammar_, is_real);
            if (has_reals && !has_term(grammar_, exceeds_32_bits)) {
                warn("GROOVE has no 64-bit integers: beside its doubles, integers wrap at 32 bits");
                grammar_.settings.algebra = Algebra::int32;
            } else {
                warn(fmt::format("GROOVE has no 64-bit integers: its unbounded ones, used here, never wrap{}",
                                 has_reals ? ", and the reals beside them are decimal" : ""));
                grammar_.settings.algebra = Algebra::big;
            }
        }
        if (grammar_.initial_recipe) {
            warn("GROOVE has one start state: an extra root leads to the initial states");
        }
        if (!settings.symmetry) {
            warn_of_rules(
                [](const Rule& rule) {
                    return any_level(rule.top, [](const Level& level) { return !level.created_nodes.empty(); });
                },
                "without symmetry, GROOVE's counts depend on how it numbers the nodes created by");
        }
        warn_of_rules(
            [](const Rule& rule) {
                return rule.role != Role::step && role_text(rule) != "condition" && rule.policy == Policy::report;
            },
            "GROOVE does not search beyond an error state, so it may count fewer states where these match");
        warn_of_rules(
            [](const Rule& rule) {
                return rule.role == Role::step &&
                       !(format_string(rule.label, rule.parameters) && format_string(rule.output, rule.parameters));
            },
            "GROOVE's labels and output show only parameters, so these lose theirs");
    }

    void write_rules() {
        const groove::Typing types(grammar_.types);
        int lowest = 0;
        for (const Rule& rule : grammar_.rules) {
            lowest = std::min(lowest, rule.priority);
        }
        for (Procedure& procedure : grammar_.procedures) {
            procedure.priority = std::max(procedure.priority, 0);  // Only groups read it, and they are gone.
        }
        for (Rule& rule : grammar_.rules) {
            rule.priority = rule.role == Role::step ? rule.priority - lowest : 0;
            attempt(rule.place, rule.name, [&] { write_rule_or_stand_in(rule, types); });
        }
    }

    /// A semantics may have rules for constructs that the program at hand does not use.
    void write_rule_or_stand_in(Rule& rule, const groove::Typing& types) {
        const Rule original = rule;
        try {
            write_rule(rule, types);
        } catch (const Inexpressible& construct) {
            std::optional<Rule> stand_in = idle_stand_in(original, grammar_, types);
            if (!stand_in) {
                throw;
            }
            write_rule(*stand_in, types);
            warn(fmt::format("GROOVE cannot express {}: {} never matches from this start graph, and is left blank",
                             construct.what(), rule.name));
        }
    }

    void write_rule(Rule& rule, const groove::Typing& types) {
        if (rule.only_when_stuck && rule.policy == Policy::remove) {
            throw Inexpressible("the removal of stuck states");
        }
        lower_expressions(rule, !grammar_.settings.strict);
        orient_mergers(rule, types);
        require_possible_paths(rule, types);
        lower_quantifiers(rule);

        AspectGraph graph(rule.name, "rule");
        const auto set_unless_empty = [&](const char* key, const std::string& value) {
            if (!value.empty() && fits_xml(value)) {
                graph.set_property(key, value);
            }
        };
        // Without a role, GROOVE takes a rule that changes nothing for a condition.
        graph.set_property("actionRole", role_text(rule));
        set_unless_empty("remark", rule.documentation);
        set_unless_empty("priority", rule.priority == 0 ? "" : std::to_string(rule.priority));
        set_unless_empty("injective", rule.injective ? "true" : "");
        set_unless_empty("printFormat", format_string(rule.output, rule.parameters).value_or(""));
        if (rule.role != Role::error) {
            set_unless_empty("transitionLabel", format_string(rule.label, rule.parameters).value_or(""));
        }
        draw_rule(rule, types, grammar_.settings.algebra, graph);
        folder_.files[boost::replace_all_copy(rule.name, ".", "/") + ".gpr"] = graph.to_gxl();
    }

    void write_control() {
        if (!grammar_.main) {
            return;
        }
        std::string& text = folder_.files["control.gcp"];
        for (const Procedure& procedure : grammar_.procedures) {
            attempt(procedure.place, procedure.name, [&] { text += procedure_text(procedure); });
        }
        attempt(grammar_.main->place, "", [&] { text += main_text(*grammar_.main); });
    }

    [[nodiscard]] std::string action_policies() const {
        std::vector<std::string> policies;
        for (const Rule& rule : grammar_.rules) {
            if (rule.role != Role::step && role_text(rule) != "condition" &&
                (rule.policy == Policy::remove || rule.policy == Policy::ignore)) {
                policies.push_back(rule.name + (rule.policy == Policy::remove ? ":remove" : ":silent"));
            }
        }
        return boost::join(policies, " ");
    }

    void write_properties() {
        const Settings& settings = grammar_.settings;
        std::string& text = folder_.files["system.properties"];
        const auto set_if = [&](bool condition, const char* key, const std::string& value) {
            if (condition) {
                text += fmt::format("{}={}\n", key, value);
            }
        };
        text = "grooveVersion=7.5.3\ngrammarVersion=3.11\nstartGraph=start\n";
        set_if(!grammar_.types.nodes.empty(), "typeGraph", "type");
        set_if(grammar_.main.has_value(), "controlProgram", "control");
        set_if(settings.algebra != Algebra::int32, "algebraFamily", settings.algebra == Algebra::big ? "big" : "point");
        set_if(!settings.symmetry, "checkIsomorphism", "false");
        set_if(checks_dangling_, "checkDangling", "true");
        set_if(!settings.label_arguments, "transitionParameters", "false");
        const std::string policies = action_policies();
        set_if(!policies.empty(), "actionPolicy", policies);
        set_if(settings.type_policy != Policy::stop, "typePolicy",
               settings.type_policy == Policy::remove ? "remove" : "off");
        set_if(settings.deadlock_policy != Policy::ignore, "deadlockPolicy", "error");
        if (settings.deadlock_policy == Policy::remove) {
            refusals_.push_back(refusal({}, "", "the removal of deadlocked states").diagnostics().front());
        }
    }

    Grammar grammar_;
    GpsFolder folder_;
    bool checks_dangling_ = false;
    std::vector<Diagnostic> refusals_;
};

}  // namespace
}  // namespace gps_writer

std::string write_gst(const HostGraph& graph, const std::string& name) {
    try {
        gps_writer::check_spellable(graph);
        return gps_writer::host_graph_gxl(graph, name);
    } catch (const gps_writer::Inexpressible& construct) {
        throw gps_writer::refusal({}, "", construct.what());
    }
}

GpsFolder write_gps(const Grammar& grammar) {
    return gps_writer::GpsWriter(grammar).run();
}

}  // namespace graft
