#include "semantics/pi/notation.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <iterator>
#include <sstream>
#include <utility>

#include "base/diagnostics.hpp"
#include "semantics/front_end/graph_fields.hpp"
#include "semantics/pi/start_graph.hpp"

namespace graft::pi {
namespace {

constexpr std::string_view word_characters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_";

constexpr std::string_view decimal_digits = "0123456789";

NodeIndex required(const GraphFields& fields, NodeIndex node, std::string_view label) {
    const std::vector<NodeIndex> targets = fields.targets(node, label);
    if (targets.empty()) {
        throw InputError({},
                         fmt::format("a state is no process: a node has no '{}'; does each step end in tidy?", label));
    }
    return targets.front();
}

std::vector<std::string> spellings_of(const GraphFields& fields, NodeIndex node) {
    std::istringstream words(fields.text(node, "spellings"));
    return {std::istream_iterator<std::string>(words), {}};
}

void add_binders(const GraphFields& fields, NodeIndex term,
                 std::map<std::pair<std::string, std::size_t>, std::string>& binders) {
    for (const NodeIndex prefix : fields.targets(term, "offers")) {
        for (const NodeIndex part : fields.targets(required(fields, prefix, "leaves"), "runs")) {
            const std::vector<std::string> spellings = spellings_of(fields, part);
            for (std::size_t slot = 0; slot < spellings.size(); ++slot) {
                if (spellings[slot] != "-") {
                    binders.try_emplace({fields.text(required(fields, part, "term"), "number"), slot}, spellings[slot]);
                }
            }
        }
    }
}

/// The wish, or else the first of `x1`, `x2`, ... that is not taken. Takes it.
std::string take_spelling(const std::string& wish, std::set<std::string>& taken) {
    const std::string stem = wish.substr(0, wish.find_last_not_of(decimal_digits) + 1);
    std::string spelling = wish;
    for (std::size_t number = 1; !taken.insert(spelling).second; ++number) {
        spelling = stem + std::to_string(number);
    }
    return spelling;
}

/// The text with `replacement(digits)` in place of each `mark` and the `digits` after it.
std::string with_replaced(std::string_view text, std::string_view mark, const auto& replacement,
                          std::string_view digits = decimal_digits) {
    std::string result;
    for (std::size_t at = text.find(mark); at != std::string_view::npos; at = text.find(mark)) {
        const std::size_t end = std::min(text.find_first_not_of(digits, at + mark.size()), text.size());
        result += text.substr(0, at);
        result += replacement(std::string(text.substr(at + mark.size(), end - at - mark.size())));
        text.remove_prefix(end);
    }
    return result += text;
}

}  // namespace

void Notation::look_at(const HostGraph& graph) {
    read_threads(graph);
    spell_names(graph);
}

void Notation::read_threads(const HostGraph& graph) {
    const GraphFields fields(graph);
    threads_.clear();
    private_.clear();
    binders_before_ = std::exchange(binders_, {});
    is_mid_round_ = false;
    for (const NodeIndex node : fields.nodes()) {
        const auto& [name, type] = graph.node(node);
        is_mid_round_ |= fields.has(node, "defender") || fields.has(node, "apart");
        if (type == "Side") {
            sides_[name] = fields.text(node, "title");
        } else if (type == "Name" && fields.has(node, "private")) {
            private_.insert(name);
        } else if (type == "Thread") {
            const NodeIndex term = required(fields, node, "at");
            Thread& thread = threads_.emplace_back(Thread{name, fields.text(required(fields, node, "side"), "title"),
                                                          fields.text(term, "number"), fields.text(term, "text"),
                                                          spellings_of(fields, term)});
            thread.is_spare = fields.has(node, "spare");
            for (const NodeIndex binding : fields.targets(node, "binds")) {
                thread.names[static_cast<std::size_t>(fields.number(required(fields, binding, "slot"), "index"))] =
                    graph.node(required(fields, binding, "name")).name;
            }
            add_binders(fields, term, binders_);
        }
    }
}

void Notation::spell_names(const HostGraph& graph) {
    std::map<std::string, std::string> wishes;
    for (const Thread& thread : threads_) {
        for (const auto& [slot, name] : thread.names) {
            if (const auto binder = binders_before_.find({thread.term, slot}); binder != binders_before_.end()) {
                wishes[name] = binder->second;
            } else if (slot < thread.spellings.size()) {
                wishes.emplace(name, thread.spellings[slot]);
            }
        }
    }
    spelled_before_ = std::exchange(spelled_, {});
    std::vector<std::string> unspelled;
    for (const auto& [name, type] : graph.nodes) {
        if (type != "Name") {
            continue;
        }
        if (const auto before = spelled_before_.find(name); before != spelled_before_.end()) {
            spelled_.insert(*before);
        } else if (name.starts_with(private_mark)) {
            wishes[name] = name.substr(1, name.rfind('_') - 1);
            unspelled.push_back(name);
        } else if (keeps_free_names_ && name.find('#') == std::string::npos) {
            free_names_.insert(spelled_[name] = name);
        } else {
            unspelled.push_back(name);
        }
    }
    std::set<std::string> taken = free_names_;
    for (const auto& entry : spelled_before_) {
        taken.insert(entry.second);
    }
    for (const std::string& name : unspelled) {
        spelled_[name] = take_spelling(wishes.try_emplace(name, "x").first->second, taken);
        newest_ = private_.contains(name) ? newest_ : spelled_[name];
    }
}

std::string Notation::text(const Thread& thread) const {
    std::map<std::size_t, std::string> spellings;
    std::set<std::string> taken;
    for (const auto& [slot, name] : thread.names) {
        taken.insert(spellings[slot] = spelled_.at(name));
    }
    return with_replaced(thread.text, "$", [&](const std::string& digits) {
        const std::size_t slot = digits.empty() ? thread.spellings.size() : std::stoul(digits);
        const auto [place, is_new] = spellings.try_emplace(slot);
        if (is_new) {
            place->second = take_spelling(slot < thread.spellings.size() ? thread.spellings[slot] : "x", taken);
        }
        return place->second;
    });
}

std::string Notation::process(std::string_view side) const {
    std::vector<std::string> parts;
    std::set<std::string> restricted;
    for (const Thread& thread : threads_) {
        if (thread.side == side && !thread.is_spare) {
            parts.push_back(text(thread));
            for (const auto& [slot, name] : thread.names) {
                if (private_.contains(name)) {
                    restricted.insert(spelled_.at(name));
                }
            }
        }
    }
    std::sort(parts.begin(), parts.end());
    std::string body = parts.empty() ? "0" : fmt::to_string(fmt::join(parts, " | "));
    if (restricted.empty()) {
        return body;
    }
    return fmt::format("^{} {}", fmt::join(restricted, ","), parts.size() > 1 ? '(' + body + ')' : body);
}

std::string Notation::text_of_node(const std::string& node) const {
    for (const auto* known : {&spelled_, &spelled_before_, &sides_}) {
        if (const auto found = known->find(node); found != known->end()) {
            return found->second;
        }
    }
    const auto thread = std::ranges::find(threads_, node, &Thread::node);
    return thread == threads_.end() ? "" : text(*thread);
}

std::string Notation::spelled_out(std::string_view label) const {
    std::string text =
        with_replaced(label, "(*)", [&](const std::string& digits) { return '(' + newest_ + ')' + digits; });
    for (const std::string& mark : {std::string(1, private_mark), std::string("Name#"), std::string("Thread#")}) {
        const auto spelled = [&](const std::string& rest) {
            const std::string known = text_of_node(mark + rest);
            return known.empty() ? mark + rest : known;
        };
        text = with_replaced(text, mark, spelled, word_characters);
    }
    return text;
}

std::size_t affordable_states(const HostGraph& graph) {
    constexpr std::size_t affordable_edges = 5'000'000;
    return 2 + affordable_edges / (graph.edges.size() + 1);
}

}  // namespace graft::pi
