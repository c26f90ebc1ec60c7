#pragma once

#include <string>

#include "semantics/pi/decide.hpp"
#include "semantics/pi/text/reader.hpp"

namespace graft::pi::testing {

inline Program program_of(const std::string& text) {
    return read_program(SourceFile("test.pi", text));
}

inline std::string test_of(const std::string& left, const std::string& right) {
    return "TEST " + left + " WITH " + right + ";;";
}

inline Answer answer_to(const std::string& text, const Equivalence& equivalence, TestRequest request = {}) {
    request.equivalences = {equivalence};
    return decide(program_of(text), request).answers.at(0);
}

inline Answer answer_to(const std::string& text, std::string_view equivalence, const TestRequest& request = {}) {
    return answer_to(text, equivalence_named(equivalence).value(), request);
}

/// A `y`, `n` or `?` for each of the ten.
inline std::string ten_answers(const std::string& text, TestRequest request = {}) {
    request.equivalences = all_equivalences();
    std::string letters;
    for (const Answer& answer : decide(program_of(text), request).answers) {
        letters += answer.holds ? (*answer.holds ? 'y' : 'n') : '?';
    }
    return letters;
}

}  // namespace graft::pi::testing
