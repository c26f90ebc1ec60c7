#include <fmt/core.h>

#include <algorithm>
#include <sstream>

#include "semantics/pi/front_end.hpp"
#include "semantics/pi/start_graph.hpp"
#include "semantics/pi/text/term_text.hpp"

namespace graft::pi {
namespace {

/// `sends(a, b)` as `sends`, `a`, `b`. Nothing for a text of another form.
std::vector<std::string> words_of_atom(std::string text) {
    const std::size_t open = text.find('(');
    if (open == std::string::npos || text.find_first_of("()", open + 1) != text.size() - 1) {
        return {};
    }
    std::replace_if(
        text.begin(), text.end(), [](char letter) { return letter == '(' || letter == ')' || letter == ','; }, ' ');
    std::vector<std::string> words;
    std::istringstream stream(text);
    for (std::string word; stream >> word;) {
        words.push_back(word);
    }
    return words;
}

/// The clauses that say that a thread offers an action on free names.
std::string offer_clauses(const temporal::Atom& atom, const std::vector<std::string>& words,
                          const std::vector<std::string>& free_names) {
    const bool sends = words.front() == "sends";
    if (words.size() != 2 && !(sends && words.size() == 3)) {
        throw InputError(atom.place, "write sends(channel), sends(channel, name) or receives(channel)");
    }
    for (std::size_t index = 1; index < words.size(); ++index) {
        if (std::ranges::count(free_names, words[index]) == 0) {
            throw InputError(atom.place, fmt::format("'{}' is no free name of the process{}", words[index],
                                                     did_you_mean(words[index], free_names)));
        }
    }
    std::string clauses = fmt::format("can_{}(t: Thread, p: {}, a: Name); a.spelling == \"{}\"",
                                      sends ? "output" : "input", sends ? "Output" : "Input", words[1]);
    if (words.size() == 3) {
        clauses += fmt::format("; means(t, p.object, b: Name); b.spelling == \"{}\"", words[2]);
    }
    return clauses;
}

/// Empty if the atom is none of this language's.
std::string clauses_of(const temporal::Atom& atom, const Program& program, const std::vector<std::string>& free_names) {
    if (atom.text == "stable") {
        return "not { can_step_silently }";
    }
    if (const auto agent = program.agents.find(atom.text); agent != program.agents.end()) {
        if (!sole_part(program, agent->second)) {
            throw InputError(atom.place,
                             fmt::format("{} is no atom, as its body is not one sum or replication", atom.text));
        }
        return fmt::format("t: Thread -at-> :Sequential -agent-> \"{}\"; not t.spare", atom.text);
    }
    const std::vector<std::string> words = words_of_atom(atom.text);
    const bool is_offer = !words.empty() && (words.front() == "sends" || words.front() == "receives");
    return is_offer ? offer_clauses(atom, words, free_names) : "";
}

}  // namespace

SourceFile define_atoms(const temporal::Question& question, const Program& program, const HostGraph& start,
                        temporal::Vocabulary& vocabulary) {
    std::vector<std::string> free_names;
    vocabulary.atoms_are = "agent or atom";
    vocabulary.atom_names = {"stable"};
    for (const auto& [name, type] : start.nodes) {
        if (type == "Name" && !name.starts_with(private_mark)) {
            free_names.push_back(name);
            vocabulary.atom_names.insert(vocabulary.atom_names.end(),
                                         {"sends(" + name + ')', "receives(" + name + ')'});
        }
    }
    for (const auto& entry : program.agents) {
        vocabulary.atom_names.push_back(entry.first);
    }

    std::string text = "import pi.agent\n";
    for (const temporal::Atom& atom : question.atoms) {
        if (const std::string clauses = clauses_of(atom, program, free_names); !clauses.empty()) {
            const std::string name = fmt::format("atom_{}", vocabulary.conditions.size() + 1);
            text += fmt::format("condition {} {{ {} }}\n", name, clauses);
            vocabulary.conditions[atom.text] = name;
        }
    }
    return {"<atoms>", text};
}

}  // namespace graft::pi
