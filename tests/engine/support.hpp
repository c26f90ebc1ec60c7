#pragma once

#include <string>

#include "engine/explore.hpp"
#include "rules/reader.hpp"

inline graft::Grammar grammar_of(const std::string& text) {
    return graft::read_modules({graft::SourceFile("test.graft", text)}).grammar;
}

inline graft::Exploration explored(const std::string& text, const graft::ExploreOptions& options = {}) {
    return graft::explore(graft::Machine(grammar_of(text)), options);
}

/// `line` once for each number below `count`, with `@` standing for the number and `^` for the next one in a ring.
inline std::string repeated(int count, const std::string& line) {
    std::string text;
    for (int index = 0; index < count; ++index) {
        for (const char letter : line) {
            if (letter == '@' || letter == '^') {
                text += std::to_string(letter == '@' ? index : (index + 1) % count);
            } else {
                text += letter;
            }
        }
        text += '\n';
    }
    return text;
}

/// Philosophers who take the left fork, take the right one, and release both.
inline std::string ring_of(int philosophers) {
    return R"(
        type Phil { left: Fork, right: Fork, waits: flag, eats: flag }
        type Fork { taken: flag }
        rule take_left { p: Phil -left-> f: Fork; not p.waits; not p.eats; not f.taken; + p.waits, f.taken }
        rule take_right { p: Phil -right-> f: Fork; - p.waits; not f.taken; + p.eats, f.taken }
        rule release { p: Phil -left-> l: Fork; p -right-> r: Fork; - p.eats, l.taken, r.taken }
        error deadlock when stuck { }
        start {)" +
           repeated(philosophers, "f@: Fork; p@: Phil { left = f@, right = f^ }") + "}";
}
