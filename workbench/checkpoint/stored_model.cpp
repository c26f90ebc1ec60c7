#include "workbench/checkpoint/stored_model.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <boost/algorithm/string.hpp>
#include <fstream>
#include <sstream>

#include "rules/printer.hpp"
#include "rules/reader.hpp"
#include "workbench/checkpoint/file.hpp"
#include "workbench/output/outputs.hpp"

namespace graft {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view version_1_line = "// The settings are those of version 1.";
constexpr std::string_view without_prefix = "// --without ";

/// A file stands for its content, so that it may move. Anything else stands for itself.
std::string identity_of(const fs::path& path) {
    std::error_code missing;
    if (fs::is_directory(path, missing)) {
        std::set<std::string> parts;
        for (const fs::directory_entry& entry : fs::recursive_directory_iterator(path, missing)) {
            if (entry.is_regular_file() && is_part_of_a_grammar(entry.path())) {
                parts.insert(entry.path().lexically_relative(path).string() + identity_of(entry.path()));
            }
        }
        return stable_hash(fmt::to_string(fmt::join(parts, " ")));
    }
    if (!fs::is_regular_file(path, missing)) {
        return to_literal(path.string());
    }
    std::ifstream file(path, std::ios::binary);
    return stable_hash(std::string(std::istreambuf_iterator<char>(file), {}));
}

std::vector<std::string> origin_of(const LoadedModel& model) {
    const ModelRequest& request = model.request;
    std::vector<std::string> lines{"// input " + identity_of(request.input)};
    const auto add = [&](std::string_view option, const auto& values) {
        for (const auto& value : values) {
            lines.push_back(fmt::format("// {} {}", option, value));
        }
    };
    const auto identities = [](const auto& paths) {
        std::vector<std::string> all;
        std::ranges::transform(paths, std::back_inserter(all), identity_of);
        return all;
    };
    add("--semantics", identities(std::vector<fs::path>(request.semantics.empty() ? 0 : 1, request.semantics)));
    add("--with", identities(request.with));
    add("--start", identities(request.start));
    add("--error-rule", request.error_rules);
    for (const auto& [name, value, appends] : request.assignments) {
        lines.push_back(fmt::format("// --set {}", to_literal(name + (appends ? "+=" : "=") + value)));
    }
    add("--steps", std::vector<std::string>(request.fine_steps ? 1 : 0, "fine"));
    add("--symmetry", std::vector<std::string>(request.symmetry ? 1 : 0, "on"));
    add("--format", std::vector(request.format.empty() ? 0 : 1, request.format));
    for (const auto& [option, values] : request.options) {
        add(option, values);
    }
    std::set<std::string> files;
    for (const fs::path& file : model.files) {
        if (std::error_code missing; fs::exists(file, missing)) {
            files.insert(identity_of(file));
        }
    }
    add("file", files);
    return lines;
}

/// Without what only people read.
std::string grammar_text(Grammar grammar) {
    grammar.name.clear();
    std::ranges::for_each(grammar.rules, [](Rule& rule) { rule.documentation.clear(); });
    std::ranges::for_each(grammar.procedures, [](Procedure& procedure) { procedure.documentation.clear(); });
    return print_grammar(grammar);
}

/// The line of `text` in which it first differs from `other`.
std::string first_difference(std::string_view text, std::string_view other) {
    constexpr std::size_t longest_quote = 100;
    const auto place = static_cast<std::size_t>(std::ranges::mismatch(text, other).in1 - text.begin());
    text.remove_prefix(text.substr(0, place).rfind('\n') + 1);
    text = text.substr(0, text.find('\n'));
    return std::string(text.substr(std::min(text.find_first_not_of(' '), text.size()), longest_quote));
}

/// Its lines, but for what version 1 wrote differently because its defaults were others.
std::vector<std::string> lines_apart_from_defaults(const std::string& grammar) {
    std::vector<std::string> lines;
    boost::split(lines, boost::replace_all_copy(grammar, " confluent trusted", " confluent"), boost::is_any_of("\n"));
    std::erase_if(lines, [](const std::string& line) {
        return line.empty() || line == "setting algebra = int64" || line.starts_with("setting arithmetic_policy") ||
               line.starts_with("setting reals") || line.starts_with("setting confluence");
    });
    return lines;
}

std::string_view start_graph_in(std::string_view grammar) {
    return grammar.substr(std::min(grammar.rfind("\nstart {"), grammar.size()));
}

}  // namespace

StoredModel::StoredModel(const Model& model)
    : origin_(origin_of(model)), grammar_(grammar_text(model.machine.grammar())) {
    // A pipe cannot be read again, so only the rules tell what it held.
    if (std::ranges::any_of(model.files, [](const fs::path& file) {
            std::error_code missing;
            return fs::is_other(file, missing);
        })) {
        origin_.push_back("// rules " + stable_hash(grammar_));
    }
}

StoredModel::StoredModel(std::string_view text, int version) : is_of_version_1_(version == 1) {
    while (text.starts_with("// ")) {
        const std::string_view line = text.substr(0, text.find('\n'));
        text.remove_prefix(std::min(line.size() + 1, text.size()));
        if (line == version_1_line) {
            is_of_version_1_ = true;
        } else if (line.starts_with(without_prefix)) {
            without.emplace(line.substr(without_prefix.size()));
        } else {
            origin_.emplace_back(line);
        }
    }
    grammar_ = text;
}

std::string StoredModel::text() const {
    std::string text = is_of_version_1_ ? std::string(version_1_line) + '\n' : "";
    std::ranges::for_each(origin_, [&](const std::string& line) { text += line + '\n'; });
    return text + grammar_;
}

bool StoredModel::has_same_rules(const StoredModel& current) const {
    return is_of_version_1_ ? lines_apart_from_defaults(grammar_) == lines_apart_from_defaults(current.grammar_)
                            : grammar_ == current.grammar_;
}

void StoredModel::identify_with(const StoredModel& current, const fs::path& checkpoint) {
    if (has_same_rules(current)) {
        origin_ = current.origin_;
    } else if (!origin_.empty() && origin_ != current.origin_) {
        refuse_file(
            checkpoint,
            fmt::format("this checkpoint is of another grammar: it has '{}' where this one has '{}'",
                        first_difference(grammar_, current.grammar_), first_difference(current.grammar_, grammar_)));
    }
}

void StoredModel::impose_on(Model& model, const StoredModel& current) const {
    const bool is_same = has_same_rules(current);
    if (is_same && !is_of_version_1_) {
        return;
    }
    Grammar grammar = add_modules({.settings = is_of_version_1_ ? version_1_settings() : Settings()},
                                  {SourceFile("<checkpoint>", grammar_)})
                          .grammar;
    grammar.name = model.machine.grammar().name;
    model.machine = Machine(std::move(grammar), model.machine.optimisations());
    if (is_of_version_1_) {
        model.assumptions.emplace_back("the stored arithmetic of version 1, in which integers wrap",
                                       Assumption::Kind::stored_model);
    }
    if (is_same) {
        return;
    }
    model.narrate = nullptr;  // It knows the graphs of today's modules.
    if (!origin_.empty()) {
        model.assumptions.emplace_back("the rules stored in the checkpoint; the shipped ones have changed since",
                                       Assumption::Kind::stored_model);
        return;
    }
    model.assumptions.emplace_back(
        "the stored model, which this report is about: a checkpoint of version 1 has no sources, and its rules differ "
        "from those of the input",
        Assumption::Kind::stored_model);
    model.vocabulary = {};
    if (start_graph_in(grammar_) != start_graph_in(current.grammar_)) {
        model.gauge.find_pump = nullptr;
    }
}

NameOrder version_1_module_order() {
    std::istringstream names(  // `!` marks a flag.
        "object cell element once handler current slot class !idle index number result top at variable next operand "
        "target position text fraction left right first last value operator otherwise attribute name wraps low span "
        "remainder kind must_be_local accepts monitored mode of initial !has_text neighbour feature version request "
        "in_assertion entry below caller routine local argument formal laps !unlimited watches !in_body controls wants "
        "lender uses supplier client block frame releases place !empty owner needs node prelocks behind !failed");
    NameOrder order;
    for (std::string name; names >> name;) {
        const bool is_flag = name.starts_with('!');
        order.emplace_back(is_flag ? LabelKind::flag : LabelKind::edge, name.substr(is_flag ? 1 : 0));
    }
    return order;
}

}  // namespace graft
