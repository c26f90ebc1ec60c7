#include "semantics/promela/text/reader.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "base/parsing/scanner.hpp"
#include "semantics/promela/text/parser.hpp"

namespace graft::promela {
namespace {

std::set<std::string> words_in(const Sources& sources) {
    std::set<std::string> words;
    for (const auto& [name, source] : sources) {
        std::string word;
        for (const char letter : source.text()) {
            if (is_word_byte(letter)) {
                word += letter;
            } else if (!word.empty()) {
                words.insert(std::exchange(word, ""));
            }
        }
    }
    return words;
}

void require_macros_used(const ModelRequest& request, const Sources& sources) {
    const std::set<std::string> words = request.assignments.empty() ? std::set<std::string>() : words_in(sources);
    for (const Assignment& macro : request.assignments) {
        if (macro.appends) {
            refuse_file(request.input, "a macro is set with '=', not with '+='");
        }
        if (!words.contains(macro.name)) {
            const std::vector<std::string> candidates(words.begin(), words.end());
            refuse_file(request.input, fmt::format("--set: the model does not use a macro '{}'{}", macro.name,
                                                   did_you_mean(macro.name, candidates)));
        }
    }
}

}  // namespace

Program read_program(const ModelRequest& request, Sources& sources) {
    const std::vector<temporal::Atom> atoms = request.check ? request.check->atoms : std::vector<temporal::Atom>();
    // A line for each atom. The semicolon keeps it from being a directive.
    std::string appendix;
    for (const temporal::Atom& atom : atoms) {
        std::string line = atom.text;
        std::ranges::replace_if(
            line, [](char letter) { return letter == '\n' || letter == '\r'; }, ' ');
        appendix += "; " + line + " /**/\n";
    }
    const std::string text = preprocess(request.input, request.assignments, appendix);

    Tokens model;
    std::vector<Tokens> atom_tokens(atoms.size());
    for (Token& token : tokenise(text, sources)) {
        const auto atom = static_cast<std::size_t>(token.place.line - 1);
        if (*token.place.file != appendix_name || atom >= atoms.size()) {
            model.push_back(std::move(token));
        } else if (!token.starts_line) {
            token.place = atoms[atom].place;
            atom_tokens[atom].push_back(std::move(token));
        }
    }
    require_macros_used(request, sources);

    Parser parser(TokenCursor(std::move(model), {std::make_shared<const std::string>(request.input.string())}));
    for (std::size_t atom = 0; atom < atoms.size(); ++atom) {
        parser.add_atom(TokenCursor(std::move(atom_tokens[atom]), atoms[atom].place));
    }
    return std::move(parser).finish();
}

}  // namespace graft::promela
