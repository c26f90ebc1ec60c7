#include "cli/groove/saved_files.hpp"

#include <fmt/core.h>

#include <map>

#include "cli/options/values.hpp"
#include "cli/process/terminal.hpp"

namespace graft::cli {
namespace {

/// Each flag of `-ef` may be followed by its label in single quotes.
MarkLabels parse_mark_flags(const std::string& text) {
    MarkLabels labels;
    std::string unused;
    const std::map<char, std::pair<std::string*, const char*>> flags{{'s', {&labels.initial, "start"}},
                                                                     {'o', {&labels.open, "open"}},
                                                                     {'f', {&labels.final, "final"}},
                                                                     {'r', {&labels.result, "result"}},
                                                                     {'n', {&labels.number, "s#"}},
                                                                     {'t', {&unused, ""}},
                                                                     {'p', {&unused, ""}}};
    for (std::size_t i = 0; i < text.size(); ++i) {
        const auto flag = flags.find(text[i]);
        if (flag == flags.end()) {
            refuse_usage(fmt::format("-ef takes the flags s, o, f, r and n, not '{}'", text[i]));
        }
        std::string label = flag->second.second;
        if (i + 1 < text.size() && text[i + 1] == '\'') {
            const std::size_t end = text.find('\'', i + 2);
            if (end == std::string::npos) {
                refuse_usage(fmt::format("-ef: the label after '{}' has no closing quote", text[i]));
            }
            label = text.substr(i + 2, end - i - 2);
            i = end;
        }
        *flag->second.first = '$' + label;
    }
    if (!unused.empty()) {
        warn(
            {"-ef t and -ef p mark nothing: graft neither tells transient states apart nor keeps those inside "
             "recipes"});
    }
    return labels;
}

std::filesystem::path with_extension(std::filesystem::path file, const char* extension) {
    return file.has_extension() ? file : file += extension;
}

}  // namespace

SavedFiles::SavedFiles(const GeneratorOptions& flags, const std::string& id, Outputs& outputs)
    : outputs_(outputs), traces_only_(flags.traces), spanning_only_(flags.spanning) {
    if (!flags.state_space_pattern.empty()) {
        std::filesystem::path pattern = flags.state_space_pattern;
        pattern = with_extension(std::filesystem::is_directory(pattern) ? pattern / "#" : pattern, ".gxl");
        require_format(pattern, state_space_formats);
        space_path_ = outputs.reserve(instantiate(pattern, id));
        space_.emplace(outputs, space_path_, id, parse_mark_flags(flags.mark_flags.value_or("sofr")),
                       AutQuotes::around_commas);
    } else if (flags.mark_flags) {
        refuse_usage("-ef says what -o saves, and there is no -o");
    }
    if (!flags.result_pattern.empty()) {
        result_pattern_ = with_extension(flags.result_pattern, ".gst");
        require_format(outputs.reserve(result_pattern_), graph_formats);
    }
}

void SavedFiles::add_state(StateNumber number, const StateMarks& marks, std::span<const Transition> transitions) {
    if (!space_) {
        return;
    }
    discover(number);
    if (traces_only_) {
        kept(number).marks = marks;
        kept(number).marks.errors = {};
    } else {
        space_->writer().state(number, marks);
    }
    for (const Transition& transition : transitions) {
        const bool spans = discover(transition.target);
        if (traces_only_ && spans) {
            kept(transition.target) = {{}, number, &*labels_.emplace(transition.label).first};
        } else if (!traces_only_ && (spans || !spanning_only_)) {
            space_->writer().transition(number, transition.label, transition.target);
        }
    }
}

void SavedFiles::add_result(StateNumber number, const std::function<HostGraph()>& graph) {
    if (saves_results()) {
        const std::filesystem::path file = instantiate(result_pattern_, std::to_string(number));
        outputs_.write_in_series(result_pattern_, file, graph_file_text(outputs_, file, graph()));
        saved_results_ += fmt::format("State saved: {}\n", file.string());
    }
}

std::string SavedFiles::finish() {
    outputs_.end_series();
    std::string lines;
    if (space_) {
        if (traces_only_) {
            write_traces();
        }
        space_->publish();
        lines += fmt::format("LTS saved as {}\n", space_path_.string());
    }
    if (saves_results()) {
        const bool native = extension_of(result_pattern_) == ".gst";
        lines += fmt::format("States saved as {}\n{}",
                             native ? "Groove state graphs" : extension_of(result_pattern_) + " files", saved_results_);
    }
    return lines;
}

SavedFiles::Kept& SavedFiles::kept(StateNumber number) {
    kept_.resize(std::max<std::size_t>(kept_.size(), number + 1));
    return kept_[number];
}

bool SavedFiles::discover(StateNumber number) {
    discovered_.resize(std::max<std::size_t>(discovered_.size(), number + 1));
    const bool is_new = !discovered_[number];
    discovered_[number] = true;
    return is_new;
}

void SavedFiles::write_traces() {
    // A parent has a lower number than its child, so one pass downwards finds all ancestors.
    std::vector<bool> needed(kept_.size());
    for (std::size_t state = kept_.size(); state-- > 0;) {
        const Kept& entry = kept_[state];
        needed[state] = needed[state] || entry.marks.is_result || entry.marks.is_initial;
        if (needed[state] && !entry.marks.is_initial) {
            needed[entry.parent] = true;
        }
    }
    const bool without_gaps = extension_of(space_path_) == ".aut";
    std::vector<StateNumber> numbers(kept_.size());
    StateNumber written = 0;
    for (StateNumber state = 0; state < kept_.size(); ++state) {
        if (needed[state]) {
            const Kept& entry = kept_[state];
            numbers[state] = without_gaps ? written++ : state;
            space_->writer().state(numbers[state], entry.marks);
            if (!entry.marks.is_initial) {
                space_->writer().transition(numbers[entry.parent], *entry.label, numbers[state]);
            }
        }
    }
}

}  // namespace graft::cli
