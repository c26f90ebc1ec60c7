#include <algorithm>
#include <unordered_map>

#include "base/parsing/nesting.hpp"
#include "rules/check/checks.hpp"

namespace graft::checks {
namespace {

using CallGraph = std::vector<std::vector<std::size_t>>;

CallGraph reversed(const CallGraph& graph) {
    CallGraph result(graph.size());
    for (std::size_t from = 0; from < graph.size(); ++from) {
        for (const std::size_t to : graph[from]) {
            result[to].push_back(from);
        }
    }
    return result;
}

/// The length of the longest path to each node, or nothing if a cycle leads to it. This is a topological sort, which
/// never reaches the nodes behind a cycle.
std::vector<std::optional<int>> longest_paths(const CallGraph& graph) {
    std::vector<std::size_t> predecessors(graph.size());
    std::ranges::transform(reversed(graph), predecessors.begin(), &std::vector<std::size_t>::size);
    std::vector<std::optional<int>> lengths(graph.size());
    std::vector<std::pair<std::size_t, int>> free;
    for (std::size_t node = 0; node < graph.size(); ++node) {
        if (predecessors[node] == 0) {
            free.emplace_back(node, 0);
        }
    }
    for (std::size_t next = 0; next < free.size(); ++next) {
        const auto [node, length] = free[next];
        lengths[node] = length;
        for (const std::size_t to : graph[node]) {
            if (--predecessors[to] == 0) {
                free.emplace_back(to, length + 1);
            }
        }
    }
    return lengths;
}

/// What procedures may do before their first step.
class FirstCalls {
public:
    explicit FirstCalls(const std::vector<Procedure>& procedures)
        : may_end_(procedures.size()), first_calls_(procedures.size()) {
        std::vector<std::size_t> pending;
        for (std::size_t index = 0; index < procedures.size(); ++index) {
            positions_.emplace(procedures[index].name, index);
            pending.push_back(index);
        }
        CallGraph waiting(procedures.size());
        while (!pending.empty()) {
            const std::size_t index = pending.back();
            pending.pop_back();
            first_calls_[index].clear();
            if (may_skip(procedures[index].body, first_calls_[index]) && !may_end_[index]) {
                may_end_[index] = true;
                pending.insert(pending.end(), waiting[index].begin(), waiting[index].end());
            }
            for (const std::size_t callee : first_calls_[index]) {
                if (!may_end_[callee] && (waiting[callee].empty() || waiting[callee].back() != index)) {
                    waiting[callee].push_back(index);
                }
            }
        }
    }

    [[nodiscard]] bool may_end(std::size_t procedure) const { return may_end_[procedure]; }
    [[nodiscard]] const CallGraph& first_calls() const { return first_calls_; }

private:
    /// Whether the statement may end without a step. Adds the procedures that it may call before one.
    bool may_skip(const Statement& statement, std::vector<std::size_t>& calls) const {
        const std::vector<Statement>& children = statement.children;
        const auto skips = [&](const Statement& child) { return may_skip(child, calls); };
        switch (statement.kind) {
            case Statement::Kind::call: {
                const auto callee = positions_.find(statement.callee);
                return callee != positions_.end() && may_end_[calls.emplace_back(callee->second)];
            }
            case Statement::Kind::sequence:
            case Statement::Kind::atomic:
                return std::ranges::all_of(children, skips);
            case Statement::Kind::if_else: {
                const bool by_then = skips(children[0]) && skips(children[1]);
                return skips(children[2]) || by_then;
            }
            case Statement::Kind::until_do:
                skips(children[1]);
                return skips(children[0]);
            case Statement::Kind::while_do:
            case Statement::Kind::alap:
            case Statement::Kind::star:
                if (skips(children.front()) && children.size() > 1) {
                    skips(children.back());
                }
                return true;
            default:
                return std::ranges::count_if(children, skips) > 0;
        }
    }

    std::unordered_map<std::string_view, std::size_t> positions_;
    std::vector<bool> may_end_;
    CallGraph first_calls_;
};

}  // namespace

void check_progress(const Grammar& grammar, Errors& errors) {
    const FirstCalls starts(grammar.procedures);
    const std::vector<std::optional<int>> callers = longest_paths(starts.first_calls());
    const std::vector<std::optional<int>> callees = longest_paths(reversed(starts.first_calls()));
    for (std::size_t index = 0; index < grammar.procedures.size(); ++index) {
        const Procedure& procedure = grammar.procedures[index];
        if (!callers[index] && !callees[index]) {
            errors.push_back(diagnostic_at(
                procedure.place, "'" + procedure.name + "' has unguarded recursion: calls go round without a step"));
        } else if (callees[index] == nesting_limit + 1) {
            errors.push_back(diagnostic_at(procedure.place, "before its first step, '" + procedure.name +
                                                                "' makes calls that are nested more than " +
                                                                std::to_string(nesting_limit) + " deep"));
        } else if (procedure.kind == Procedure::Kind::recipe && starts.may_end(index)) {
            errors.push_back(diagnostic_at(procedure.place, "the recipe '" + procedure.name +
                                                                "' may end at once; it must take at least one step"));
        }
    }
}

}  // namespace graft::checks
