#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace graft {

/// A modal formula whose parts are shared. Operands come before the parts that use them; the last is the whole.
struct ModalFormula {
    enum class Kind : std::uint8_t {
        all,        ///< Every operand holds; `true` if there is none.
        negation,   ///< `!F`
        step,       ///< `<a>F`: a step `a` leads to F.
        weak_step,  ///< `<<a>>F`: silent steps, `a` unless it is tau, and silent steps lead to F.
        until,      ///< `F until <a>G`: silent steps within F, then `a` (or nothing, if it is tau), lead to G.
        diverges,   ///< `diverges F`: silent steps can go on for ever within F.
    };
    struct Part {
        Kind kind = Kind::all;
        std::string label;
        std::vector<std::uint32_t> operands;
    };

    std::vector<Part> parts;
};

enum class Side : std::uint8_t { left, right };

/// Something that is true of one system and not of the other.
struct Witness {
    enum class Kind : std::uint8_t {
        trace,    ///< It can do `trace`.
        refusal,  ///< After `trace` it can be in a state with no silent step that offers none of `refused`.
        formula,  ///< An initial state satisfies `formula`.
    };

    Kind kind = Kind::trace;
    Side side = Side::left;  ///< The one of which it is true.
    std::vector<std::string> trace;
    std::vector<std::string> refused;
    ModalFormula formula;
};

/// The whole on the first line, then a line `F1 = ...` for each part that is used twice or lies deep.
std::string to_string(const ModalFormula& formula);

/// A sentence such as `LEFT can do a, b; RIGHT cannot`.
std::string to_string(const Witness& witness, const std::string& left, const std::string& right);

/// Of a refusal: `refuse all of a, b`
std::string refusal_text(const Witness& witness);

}  // namespace graft
