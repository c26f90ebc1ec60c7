#pragma once

#include <boost/algorithm/string/case_conv.hpp>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "base/diagnostics.hpp"

/// Eiffel as it is written. Class names are in upper case and all other names in lower case.
namespace graft::eiffel {

inline std::string lower_case(const std::string& text) {
    return boost::to_lower_copy(text);
}

inline std::string upper_case(const std::string& text) {
    return boost::to_upper_copy(text);
}

/// How a character stands in the text of a string. A control character that a file could not hold stands as its
/// picture.
std::string glyph(unsigned code);

/// Refuses a construct that is Eiffel but outside the subset.
[[noreturn]] inline void refuse(const Place& place, const std::string& construct) {
    throw InputError(place, "unsupported Eiffel construct: " + construct);
}

struct Name {
    std::string text;
    Place place;
};

struct TypeText {
    Name name;  ///< A class, a formal generic, or the anchor of `like`.
    bool is_anchored = false;
    bool is_separate = false;
    std::vector<TypeText> generics;
    std::vector<std::string> labels;  ///< Of a tuple's items, or the features `b` and `c` of `like a.b.c`.
    std::size_t size = 1;             ///< How many classes and anchors it spells.
};

/// Tuples and generics that repeat their parameters double in size at each level.
inline void check_type_size(std::size_t size, const Place& place) {
    constexpr std::size_t largest_type = 1000;
    if (size > largest_type) {
        throw InputError(place, "written out, this type names more than " + std::to_string(largest_type) + " classes");
    }
}

struct Term {
    enum class Kind : std::uint8_t {
        integer,
        boolean,
        character,
        real,    ///< `name` is the literal.
        string,  ///< `name` is the contents.
        void_value,
        current,
        name,         ///< An entity, `Result` included, or an unqualified call with `operands` as its arguments.
        call,         ///< {target, arguments...}; brackets call the feature named `[]`.
        precursor,    ///< {arguments...}
        old,          ///< {operand}
        unary,        ///< {operand}; `name` is the operator.
        binary,       ///< {left, right}; likewise.
        object_test,  ///< {operand}; `name` is the local, if there is one.
        creation,     ///< {arguments...}; `name` is the procedure, if there is one.
        array,        ///< {elements...}
        tuple,        ///< {items...}
        agent,        ///< {a `name` or a `call`}; an inline agent calls a feature with a made-up name.
        placeholder,  ///< `?`
        type,         ///< `{T}`, as the target of a call.
        conditional,  ///< {condition, then, else}
        for_all,      ///< {structure, condition}; `name` is the cursor, and `number` is 1 if that is the element.
        for_some,     ///< Likewise.
    };

    Kind kind = Kind::void_value;
    Place place;
    std::string name;
    std::int64_t number = 0;
    std::vector<Term> operands;
    std::optional<TypeText> type;
    int height = 1;
};

struct Clause {
    std::string tag;
    std::string text;  ///< The condition as written, on one line.
    Term condition;
};

using Assertion = std::vector<Clause>;

struct Instruction;
using Compound = std::vector<Instruction>;

/// A `when` part, whose `terms` are values and `..` ranges, or a part of an `if`, with its one condition.
struct Alternative {
    std::vector<Term> terms;
    Compound body;
};

struct Loop {
    std::optional<Term> across;
    Name cursor;
    bool cursor_is_element = false;  ///< Otherwise the element is `cursor.item`.
    Compound from;
    Assertion invariant;
    std::optional<Term> until;
    std::optional<Clause> variant;
};

struct Instruction {
    enum class Kind : std::uint8_t {
        assignment,   ///< {target, source}
        call,         ///< {call}
        creation,     ///< {target, creation}
        conditional,  ///< `body` is the `else` part.
        inspect,      ///< {subject}; `body` is the `else` part.
        check,
        guarded,  ///< `check ... then ... end`
        loop,
        separate,  ///< A term for each of `names`.
    };

    Kind kind = Kind::call;
    Place place;
    Place end;
    std::vector<Term> terms;
    std::vector<Name> names;
    std::vector<Alternative> alternatives;
    bool has_else = false;
    Compound body;
    Assertion assertion;
    std::vector<Loop> loop;  ///< One or none.
};

struct Declaration {
    Name name;
    TypeText type;
};

struct FeatureText {
    enum class Kind : std::uint8_t { attribute, constant, routine, once, deferred, built_in };

    Kind kind = Kind::attribute;
    Name name;
    std::string alias;
    std::string assigner;
    std::vector<Declaration> formals;
    std::optional<TypeText> result;
    Term value;  ///< Of a constant; of a built-in feature, the type of its instruction.
    std::optional<Assertion> precondition;
    std::vector<Declaration> locals;
    Compound body;
    Assertion postcondition;
    Place end;
    bool is_instance_free = false;  ///< By `ensure class`.
};

struct FormalGeneric {
    Name name;
    std::optional<TypeText> constraint;
};

struct Renaming {
    Name from;
    Name to;
    std::string alias;
};

struct Parent {
    TypeText type;
    bool conforms = true;
    std::vector<Renaming> renamings;
    std::vector<Name> undefinitions;
    std::vector<Name> redefinitions;
    std::vector<Name> selections;
};

struct ClassText {
    Name name;
    bool is_library = false;
    bool is_deferred = false;
    std::vector<FormalGeneric> generics;
    std::vector<Parent> parents;
    std::optional<std::vector<Name>> creators;
    std::vector<FeatureText> features;
    Assertion invariant;
};

}  // namespace graft::eiffel
