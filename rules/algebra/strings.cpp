// Lengths, positions and order count UTF-16 units, as in Java.

#include <algorithm>
#include <cstdint>
#include <limits>

#include "base/source.hpp"
#include "rules/algebra/algebra.hpp"

namespace graft::algebra {
namespace {

constexpr unsigned first_four_byte_lead = 0xF0;

std::int64_t units_starting_at(char byte) {
    return static_cast<int>(starts_character(byte)) +
           static_cast<int>(static_cast<unsigned char>(byte) >= first_four_byte_lead);
}

std::int64_t length_of(std::string_view text) {
    std::int64_t units = 0;
    for (const char byte : text) {
        units += units_starting_at(byte);
    }
    return units;
}

/// Empty if the range is not inside the text. A character that the range cuts in two goes with its first half.
std::string slice(std::string_view text, const Value& from, const Value& to) {
    const auto* begin = std::get_if<std::int64_t>(&from);
    const auto* end = std::get_if<std::int64_t>(&to);
    std::string result;
    if (begin == nullptr || end == nullptr || *begin < 0 || *end > length_of(text)) {
        return result;
    }
    std::int64_t position = 0;
    bool inside = false;
    for (const char byte : text) {
        if (starts_character(byte)) {
            inside = position >= *begin && position < *end;
        }
        if (inside) {
            result += byte;
        }
        position += units_starting_at(byte);
    }
    return result;
}

std::strong_ordering string_order(std::string_view left, std::string_view right) {
    // UTF-16 puts the four-byte characters before those from U+E000, which start with these two bytes.
    const auto rank = [](char byte) {
        const unsigned code = static_cast<unsigned char>(byte);
        return code == 0xEE || code == 0xEF ? code + 0x100 : code;
    };
    return std::lexicographical_compare_three_way(left.begin(), left.end(), right.begin(), right.end(),
                                                  [&](char a, char b) { return rank(a) <=> rank(b); });
}

std::optional<Value> machine_integer(std::string_view text, Algebra algebra) {
    std::optional<Value> number = parse_number(text, Sort::integer);
    return number && in_algebra(*number, algebra) == *number ? number : std::nullopt;
}

/// Java also takes blanks around the number, a letter for its precision, and words for what is not finite.
std::optional<Value> machine_real(std::string_view text) {
    constexpr std::string_view blanks = " \t\n\r\f\v";
    text.remove_prefix(std::min(text.find_first_not_of(blanks), text.size()));
    text = text.substr(0, text.find_last_not_of(blanks) + 1);
    const std::string_view word = text.substr(text.starts_with('-') || text.starts_with('+') ? 1 : 0);
    if (word == "Infinity") {
        return (text.starts_with('-') ? -1 : 1) * std::numeric_limits<double>::infinity();
    }
    if (word == "NaN") {
        return std::numeric_limits<double>::quiet_NaN();
    }
    if (!text.empty() && std::string_view("fFdD").find(text.back()) != std::string_view::npos) {
        text.remove_suffix(1);
    }
    return parse_machine_number(text, Sort::real);
}

std::optional<Value> string_to_real(std::string_view text, Algebra algebra) {
    Value real = (algebra == Algebra::big ? parse_number(text, Sort::real) : machine_real(text)).value_or(0.0);
    return to_text(real) == "NaN" ? std::nullopt : std::optional(std::move(real));
}

}  // namespace

std::optional<Value> evaluate_string(Operator op, std::span<const Value> operands, Algebra algebra) {
    const auto& text = std::get<std::string>(operands.front());
    switch (op) {
        case Operator::add:
        case Operator::concatenate:
            return text + std::get<std::string>(operands[1]);
        case Operator::length:
            return length_of(text);
        case Operator::substring:
            return slice(text, operands[1], operands[2]);
        case Operator::suffix:
            return slice(text, operands[1], length_of(text));
        case Operator::index_of: {
            const std::size_t found = text.find(std::get<std::string>(operands[1]));
            return found == std::string::npos ? -1 : length_of(std::string_view(text).substr(0, found));
        }
        case Operator::is_bool:
            return text == "true" || text == "false";
        case Operator::is_int:  // GROOVE asks for 32 bits even in its big algebra.
            return machine_integer(text, algebra == Algebra::big ? Algebra::int32 : algebra).has_value();
        case Operator::is_real:
            return machine_real(text).has_value();
        case Operator::to_bool:
            return text == "true";
        case Operator::to_int:
            return machine_integer(text, algebra).value_or(std::int64_t{0});
        case Operator::to_real:
            return string_to_real(text, algebra);
        default:
            return compare(op, string_order(text, std::get<std::string>(operands.back())));
    }
}

}  // namespace graft::algebra
