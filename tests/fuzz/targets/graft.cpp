#include <stdexcept>

#include "../target.hpp"
#include "engine/machine.hpp"
#include "rules/merging.hpp"
#include "rules/printer.hpp"
#include "rules/reader.hpp"
#include "rules/text/cursor.hpp"

namespace graft::fuzz {

const Target graft_target("graft", [](std::string_view bytes) {
    const SourceFile source("input.graft", bytes);
    Diagnostics ignored;
    for (text::Cursor in(source.text(), source.place(1, 1), ignored); !in.at_end(); in.move_to(in.position() + 1)) {
        if (in.at("import") && in.at(Token::Kind::string, 1)) {
            throw InputError(in.place(), "a mutation could name any file");
        }
    }
    Grammar grammar = read_modules({source}).grammar;
    try {
        read_modules({{"printed.graft", print_grammar(grammar)}});
    } catch (const InputError& error) {
        throw std::logic_error(error.what());
    }
    const Machine compiled(resolve_steps(std::move(grammar), false));
});

}  // namespace graft::fuzz
