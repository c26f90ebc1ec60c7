#include "analysis/lts/witness.hpp"

#include <fmt/format.h>

namespace graft {
namespace {

/// A part gets a name if it is longer than this,
constexpr std::size_t longest_inline = 100;
/// or than this, if it is used twice.
constexpr std::size_t longest_repeated = 30;

struct PartText {
    std::string text;
    bool is_infix = false;

    [[nodiscard]] std::string as_operand() const { return is_infix ? '(' + text + ')' : text; }
};

PartText text_of(const ModalFormula::Part& part, const std::vector<PartText>& texts) {
    std::vector<std::string> operands;
    operands.reserve(part.operands.size());
    for (const std::uint32_t operand : part.operands) {
        operands.push_back(texts[operand].as_operand());
    }
    const bool needs_quotes = part.label.find_first_of("<> ") != std::string::npos;
    const std::string label = needs_quotes ? '"' + part.label + '"' : part.label;
    switch (part.kind) {
        case ModalFormula::Kind::all:
            break;
        case ModalFormula::Kind::negation:
            return {'!' + operands[0]};
        case ModalFormula::Kind::step:
            return {fmt::format("<{}>{}", label, operands[0])};
        case ModalFormula::Kind::weak_step:
            return {fmt::format("<<{}>>{}", label, operands[0])};
        case ModalFormula::Kind::until:
            return {fmt::format("{} until <{}>{}", operands[0], label, operands[1]), true};
        case ModalFormula::Kind::diverges:
            return {"diverges " + operands[0]};
    }
    return operands.empty() ? PartText{"true"} : PartText{fmt::to_string(fmt::join(operands, " && ")), true};
}

}  // namespace

std::string to_string(const ModalFormula& formula) {
    const std::size_t count = formula.parts.size();
    std::vector<std::size_t> uses(count);
    uses.back() = 1;
    for (std::size_t part = count; part-- > 0;) {
        for (const std::uint32_t operand : formula.parts[part].operands) {
            uses[operand] += uses[part] > 0 ? 1 : 0;
        }
    }
    std::vector<PartText> texts(count);
    std::vector<std::string> lines;
    for (std::size_t part = 0; part < count; ++part) {
        if (uses[part] == 0) {
            continue;
        }
        texts[part] = text_of(formula.parts[part], texts);
        if (part + 1 < count && texts[part].text.size() > (uses[part] > 1 ? longest_repeated : longest_inline)) {
            lines.push_back(fmt::format("F{} = {}", lines.size() + 1, texts[part].text));
            texts[part] = {fmt::format("F{}", lines.size())};
        }
    }
    lines.push_back(texts.back().text);
    return fmt::to_string(fmt::join(lines.rbegin(), lines.rend(), "\n"));
}

std::string to_string(const Witness& witness, const std::string& left, const std::string& right) {
    const std::string& one = witness.side == Side::left ? left : right;
    const std::string& other = witness.side == Side::left ? right : left;
    if (witness.kind == Witness::Kind::formula) {
        return fmt::format("{} satisfies, and {} does not, {}", one, other, to_string(witness.formula));
    }
    const std::string trace = fmt::to_string(fmt::join(witness.trace, ", "));
    if (witness.kind == Witness::Kind::trace) {
        return fmt::format("{} can {}; {} cannot", one, witness.trace.empty() ? "start" : "do " + trace, other);
    }
    return fmt::format("{} can {}{}; {} cannot", one, witness.trace.empty() ? "" : "do " + trace + " and then ",
                       refusal_text(witness), other);
}

std::string refusal_text(const Witness& witness) {
    if (witness.refused.empty()) {
        return "stop taking silent steps";
    }
    return fmt::format("refuse {}{}", witness.refused.size() > 1 ? "all of " : "", fmt::join(witness.refused, ", "));
}

}  // namespace graft
