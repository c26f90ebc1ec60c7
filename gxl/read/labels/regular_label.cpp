#include "gxl/read/labels/regular_label.hpp"

#include <fmt/core.h>

#include "gxl/read/labels/aspect_label.hpp"
#include "gxl/read/labels/problems.hpp"
#include "gxl/read/labels/text.hpp"

namespace graft::groove {

namespace {

/// From loose to tight, the operators are `|`, `.`, the prefix `-`, and the suffixes `*` and `+`.
class RegularParser {
public:
    RegularParser(std::string_view text, const LabelScope& scope) : scanner_(text), scope_(scope) {}

    RegularLabel label() {
        RegularLabel result;
        result.negated = scanner_.accept("!");
        const bool braced = scanner_.accept("{");
        result.negated = result.negated || scanner_.accept("!");
        result.path = choice();
        if (braced) {
            scanner_.expect("}");
        }
        scanner_.expect_end();
        if (!result.negated && sharp_type_ && result.path.kind != Path::Kind::label &&
            result.path == scope_.exact_type(*sharp_type_)) {
            result.sharp = result.path;
            result.path = path_of(LabelPattern::named(LabelKind::type, *sharp_type_));
        }
        return result;
    }

private:
    Path choice() { return separated(Path::Kind::choice, "|", &RegularParser::sequence); }
    Path sequence() { return separated(Path::Kind::sequence, ".", &RegularParser::unary); }

    Path separated(Path::Kind kind, std::string_view separator, Path (RegularParser::*operand)()) {
        Path result{kind, {}, {}};
        do {
            result.operands.push_back((this->*operand)());
        } while (scanner_.accept(separator));
        return result.operands.size() == 1 ? std::move(result.operands.front()) : std::move(result);
    }

    Path unary() {
        const NestingGuard guard(depth_);
        if (scanner_.accept("-")) {
            return {Path::Kind::inverse, {}, {unary()}};
        }
        Path result = atom();
        while (scanner_.rest().starts_with('*') || scanner_.rest().starts_with('+')) {
            const Path::Kind kind = scanner_.take(1) == "*" ? Path::Kind::star : Path::Kind::plus;
            if (result.kind == Path::Kind::plus) {
                result.kind = kind;
            } else if (result.kind != Path::Kind::star) {
                result = {kind, {}, {result}};
            }
        }
        return result;
    }

    Path atom() {
        if (scanner_.accept("(")) {
            Path inner = choice();
            scanner_.expect(")");
            return inner;
        }
        if (scanner_.accept("=")) {
            return {};
        }
        if (scanner_.rest().starts_with('!')) {
            throw Malformed("'!' can only negate the whole label");
        }
        if (scanner_.accept("type:#")) {
            sharp_type_ = name();
            return scope_.exact_type(*sharp_type_);
        }
        std::string prefix;
        if (scanner_.rest().starts_with("type:") || scanner_.rest().starts_with("flag:")) {
            prefix = scanner_.take(5);
        }
        if (scanner_.accept("?")) {
            return wildcard(parse_plain_label(prefix + "any").kind);
        }
        const std::string text = prefix + name();
        const PlainLabel plain = parse_plain_label(text);
        return path_of(LabelPattern::named(plain.kind, std::string(plain.name)));
    }

    /// Single quotes only delimit a name; double quotes and angle brackets are part of it.
    std::string name() {
        const std::string_view start = scanner_.rest();
        if (start.starts_with('\'')) {
            return scanner_.quoted();
        }
        if (start.starts_with('"')) {
            scanner_.quoted();
            return std::string(trimmed(start.substr(0, start.size() - scanner_.rest().size())));
        }
        if (start.starts_with('<') && start.find('>') != std::string_view::npos) {
            return std::string(scanner_.take(start.find('>') + 1));
        }
        const std::string_view word = scanner_.word("-");
        if (word.empty()) {
            scanner_.fail("a label");
        }
        if (word.ends_with('-')) {
            throw Malformed(fmt::format("'{}' ends in '-'; put it in single quotes", word));
        }
        return std::string(word);
    }

    Path wildcard(LabelKind kind) {
        LabelPattern pattern{kind, {}, true, {}};
        if (const std::string_view variable = scanner_.word("-"); !variable.empty()) {
            pattern.variable = scope_.variable(std::string(variable), kind);
        }
        if (scanner_.accept("[")) {
            pattern.negated = scanner_.accept("^");
            do {
                pattern.names.push_back(name());
            } while (scanner_.accept(","));
            scanner_.expect("]");
        }
        return path_of(std::move(pattern));
    }

    Scanner scanner_;
    const LabelScope& scope_;
    std::optional<std::string> sharp_type_;
    int depth_ = 0;
};

}  // namespace

RegularLabel parse_regular_label(std::string_view text, const LabelScope& scope) {
    return RegularParser(text, scope).label();
}

}  // namespace graft::groove
