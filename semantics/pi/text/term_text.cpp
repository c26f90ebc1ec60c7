#include "semantics/pi/text/term_text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

namespace graft::pi {
namespace {

constexpr std::size_t longest_text = 600;

class TermWriter {
public:
    TermWriter(const Program& program, const Term& term) : program_(program) {
        result_.spellings.assign(term.spellings.begin(),
                                 term.spellings.begin() + static_cast<std::ptrdiff_t>(term.arity));
        first_bound_ = term.arity;
        std::vector<std::size_t> names(term.arity);
        std::iota(names.begin(), names.end(), 0);
        write(term, std::move(names));
    }

    TermText result() && {
        result_.text += is_cut_ ? "..." : "";
        return std::move(result_);
    }

private:
    using Names = std::vector<std::size_t>;

    /// False once the text is too long.
    bool put(std::string_view text) {
        is_cut_ |= result_.text.size() > longest_text;
        result_.text += is_cut_ ? "" : text;
        return !is_cut_;
    }

    /// Binders of one spelling share a number, unless one is in the scope of the other.
    std::size_t bind(const std::string& spelling) {
        std::size_t name = first_bound_;
        while (name < result_.spellings.size() &&
               (result_.spellings[name] != spelling || std::find(scope_.begin(), scope_.end(), name) != scope_.end())) {
            ++name;
        }
        if (name == result_.spellings.size()) {
            result_.spellings.push_back(spelling);
        }
        return scope_.emplace_back(name);
    }

    void write(const Term& term, Names names) {
        if (term.kind == Term::Kind::call) {
            put(names.empty() ? term.agent : fmt::format("{}(${})", term.agent, fmt::join(names, ",$")));
            return;
        }
        names.resize(term.spellings.size());
        if (term.kind == Term::Kind::replication) {
            put("!");
            write(term.body, term, names);
            return;
        }
        put(std::string(term.branches.size() - 1, '('));
        for (const Branch& branch : term.branches) {
            const bool is_first = &branch == term.branches.data();
            if (put(is_first ? "" : " + ")) {
                write(branch, term, names);
            }
            put(is_first ? "" : ")");
        }
    }

    void write(const Branch& branch, const Term& term, Names& names) {
        const std::size_t outer = scope_.size();
        for (const NameTest& test : branch.tests) {
            put(fmt::format("[${}{}${}]", names[test.left], test.is_match ? '=' : '#', names[test.right]));
        }
        if (branch.kind == Branch::Kind::input) {
            names[branch.object] = bind(term.spellings[branch.object]);
            put(fmt::format("${}(${})", names[branch.channel], names[branch.object]));
        } else if (branch.kind == Branch::Kind::output) {
            put(fmt::format("${}<${}>", names[branch.channel], names[branch.object]));
        } else {
            put("_t");
        }
        if (!branch.then.parts.empty() && put(".")) {
            write(branch.then, term, names);
        }
        scope_.resize(outer);
    }

    void write(const Process& process, const Term& term, Names& names) {
        const std::size_t outer = scope_.size();
        for (const Slot& slot : process.restricted) {
            if (put(&slot == process.restricted.data() ? "^" : ",")) {
                names[slot] = bind(term.spellings[slot]);
                put(fmt::format("${}{}", names[slot], &slot == &process.restricted.back() ? " " : ""));
            }
        }
        put(process.parts.size() > 1 ? "(" : "");
        for (const Part& part : process.parts) {
            if (put(&part == process.parts.data() ? "" : " | ")) {
                Names arguments;
                for (const Slot argument : part.arguments) {
                    arguments.push_back(names[argument]);
                }
                write(program_.terms[part.term], std::move(arguments));
            }
        }
        put(process.parts.size() > 1 ? ")" : "");
        scope_.resize(outer);
    }

    const Program& program_;
    TermText result_;
    std::size_t first_bound_ = 0;
    Names scope_;
    bool is_cut_ = false;
};

}  // namespace

TermText text_of(const Program& program, TermId term) {
    return TermWriter(program, program.terms[term]).result();
}

std::optional<Part> sole_part(const Program& program, const Agent& agent) {
    const Process& body = agent.body;
    if (!body.restricted.empty() || body.parts.size() != 1 ||
        program.terms[body.parts[0].term].kind == Term::Kind::call) {
        return {};
    }
    return body.parts[0];
}

std::optional<TermText> text_as_call(const Program& program, const std::string& agent) {
    const std::vector<Slot>& parameters = program.agents.at(agent).parameters;
    const std::optional<Part> part = sole_part(program, program.agents.at(agent));
    if (!part || part->arguments.size() != parameters.size()) {
        return {};
    }
    TermText call{agent};
    std::vector<std::size_t> names(parameters.size());
    for (const Slot argument : part->arguments) {
        names[argument - parameters.front()] = call.spellings.size();  // Parameters have consecutive slots.
        call.spellings.push_back(program.spellings[argument]);
    }
    call.text += names.empty() ? "" : fmt::format("(${})", fmt::join(names, ",$"));
    return call;
}

}  // namespace graft::pi
