#include "semantics/nets/atoms.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <memory>

#include "rules/reader.hpp"

namespace graft::nets {
namespace {

constexpr std::string_view operator_marks = " \t\n+-*/%()<>=!";

class AtomWriter {
public:
    AtomWriter(const Net& net, bool fires_plainly)
        : net_(net),
          places_(net.places),
          transitions_(net.transitions),
          fires_plainly_(fires_plainly),
          is_extended_(net.is_extended()) {
        atoms.module = is_extended_ && fires_plainly ? "import nets.extended\n" : "";
    }

    void add(const temporal::Atom& atom) {
        const std::string clauses = clauses_of(atom);
        if (!clauses.empty()) {
            const std::string name = fmt::format("atom_{}", atoms.vocabulary.conditions.size() + 1);
            atoms.module += fmt::format("condition {} {{ {} }}\n", name, clauses);
            atoms.vocabulary.conditions[atom.text] = name;
        }
    }

    Atoms atoms;

private:
    /// Empty for what may be a rule's name.
    std::string clauses_of(const temporal::Atom& atom) {
        declarations_.clear();
        if (const NetPlace* place = places_.find(atom.text)) {
            const std::string test = tokens_of(*place) + " > 0";
            return declarations_ + test;
        }
        if (const NetTransition* transition = transitions_.find(atom.text); transition != nullptr && fires_plainly_) {
            if (is_extended_) {
                atoms.ids.insert(transition->id);
                return fmt::format("t: Transition; t.id == {}; is_enabled(t)", to_literal(transition->id));
            }
            std::string test = "true";
            for (const Arc& arc : transition->arcs) {
                test += arc.takes == 0 ? "" : fmt::format("; {} >= {}", tokens_of(net_.places[arc.place]), arc.takes);
            }
            return declarations_ + test;
        }
        if (atom.text.find_first_of("<>=") == std::string::npos) {
            return {};
        }
        const std::string test = comparison(atom);
        return declarations_ + test;
    }

    std::string tokens_of(const NetPlace& place) {
        const std::string variable = fmt::format("p{}", ++variables_);
        declarations_ += fmt::format("{0}: Place; {0}.id == {1}; ", variable, to_literal(place.id));
        atoms.ids.insert(place.id);
        return variable + ".tokens";
    }

    /// The length of the place or other word at the start of the text. An id may hold operators; the longest counts.
    [[nodiscard]] std::size_t word_length(std::string_view text) const {
        const std::size_t shortest = std::min(text.size(), text.find_first_of(operator_marks));
        for (std::size_t length = std::min(text.size(), text.find_first_of("<>=")); length > shortest; --length) {
            const bool ends_word = length == text.size() || operator_marks.find(text[length]) != std::string_view::npos;
            if (ends_word && places_.find(text.substr(0, length)) != nullptr) {
                return length;
            }
        }
        return shortest;
    }

    /// The arithmetic is that of rules, so their reader checks it.
    std::string comparison(const temporal::Atom& atom) {
        std::string test;
        std::string shape;  // With a number for each place.
        for (std::size_t next = 0; next < atom.text.size();) {
            const std::string word =
                atom.text.substr(next, std::max<std::size_t>(word_length(std::string_view(atom.text).substr(next)), 1));
            const bool is_mark = operator_marks.find(word.front()) != std::string_view::npos;
            if (is_mark || word.find_first_not_of("0123456789") == std::string::npos) {
                test += word == "\n" ? " " : word;
                shape += word == "\n" ? " " : word;
            } else if (const NetPlace* place = places_.find(word)) {
                test += tokens_of(*place);
                shape += "(1)";
            } else {
                Place where = atom.place;
                where.column += static_cast<int>(next);
                throw InputError(where,
                                 fmt::format("there is no place '{}'{}", word, did_you_mean(word, places_.words())));
            }
            next += word.size();
        }
        try {
            read_modules({SourceFile("atom", fmt::format("condition atom {{ true == ({}) }}", shape))});
        } catch (const InputError&) {
            throw InputError(atom.place,
                             fmt::format("'{}' is no comparison of tokens, such as 'a + 2*b <= 3'", atom.text));
        }
        return fmt::format("true == ({})", test);
    }

    const Net& net_;
    Directory<NetPlace> places_;
    Directory<NetTransition> transitions_;
    bool fires_plainly_;
    bool is_extended_;
    std::string declarations_;
    std::size_t variables_ = 0;
};

}  // namespace

Atoms atoms_of(const Net& net, const temporal::Question& question, bool fires_plainly) {
    AtomWriter writer(net, fires_plainly);
    for (const temporal::Atom& atom : question.atoms) {
        writer.add(atom);
    }
    temporal::Vocabulary& vocabulary = writer.atoms.vocabulary;
    vocabulary.atoms_are = fires_plainly ? "place or transition" : "place";
    vocabulary.atom_names = Directory(net.places).words();
    if (fires_plainly) {
        auto names = std::make_shared<std::map<std::string, std::string, std::less<>>>();
        for (const NetTransition& transition : net.transitions) {
            vocabulary.action_names.push_back(transition.id);
            vocabulary.atom_names.push_back(transition.shown());
        }
        const Directory transitions(net.transitions);
        for (const NetTransition& transition : net.transitions) {
            if (!transition.name.empty() && transitions.find(transition.name) == &transition) {
                vocabulary.action_names.push_back((*names)[transition.id] = transition.name);
            }
        }
        vocabulary.name_step = [names](std::string_view label) {
            const auto found = names->find(label);
            return found == names->end() ? temporal::StepNames{} : temporal::StepNames{{found->second}};
        };
    }
    return std::move(writer.atoms);
}

}  // namespace graft::nets
