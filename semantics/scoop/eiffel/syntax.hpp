#pragma once

#include <boost/algorithm/string/case_conv.hpp>
#include <cstdint>
#include <optional>
#include <set>
#include <string>
#include <utility>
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

/// The text is Eiffel, but graft cannot run it. Inside a routine, this matters only to a run that comes there.
class Unsupported : public InputError {
public:
    Unsupported(Place where, std::string what)
        : InputError(where, "unsupported Eiffel construct: " + what),
          place(std::move(where)),
          construct(std::move(what)) {}

    Place place;
    std::string construct;  ///< Empty for the mere use of a value that something unsupported would have computed.
};

/// The class of such a value. No program can spell it.
inline constexpr const char* unknown_class = "_UNKNOWN";

struct Name {
    std::string text;
    Place place;
};

struct TypeText {
    Name name;  ///< A class, a formal generic, or the anchor of `like`. In `like {T}.f` it is empty, and `T` the
                ///< generic.
    bool is_anchored = false;
    bool is_separate = false;
    std::vector<TypeText> generics;
    std::vector<std::string> labels;  ///< Of a tuple's items, or the features `b` and `c` of `like a.b.c`.
    std::size_t size = 1;             ///< How many classes and anchors it spells.
    bool is_detachable = false;
    bool is_expanded = false;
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
        type,         ///< `{T}`
        conditional,  ///< {condition, then, else}
        for_all,      ///< {structure, condition}; `name` is the cursor, and `number` is 1 if that is the element.
        for_some,     ///< Likewise.
        unsupported,  ///< `name` says what it is.
    };

    Kind kind = Kind::void_value;
    Place place;
    std::string name;
    std::int64_t number = 0;
    std::vector<Term> operands;
    std::optional<TypeText> type;
    int height = 1;
    bool is_bit_pattern = false;  ///< An integer without a sign in base 2, 8 or 16, which may set a sign bit.
    bool is_above_int64 = false;  ///< Then `number` has the same bits.
    bool is_passive = false;      ///< `create <NONE>`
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
        assignment,  ///< {target, source}
        attempt,     ///< `target ?= source`
        retry,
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
    enum class Kind : std::uint8_t { attribute, constant, routine, once, deferred, external, built_in };
    enum class OnceKey : std::uint8_t { thread, object, process };

    Kind kind = Kind::attribute;
    Name name;
    std::set<std::string> aliases;
    std::string assigner;
    std::vector<Declaration> formals;
    std::optional<TypeText> result;
    Term value;  ///< Of a constant; of a built-in feature, the type of its instruction.
    std::optional<Assertion> precondition;
    std::vector<Declaration> locals;
    Compound body;
    Assertion postcondition;
    Place end;
    bool is_instance_free = false;      ///< By `ensure class`.
    bool weakens_precondition = false;  ///< By `require else`.
    OnceKey once_key = OnceKey::thread;
    std::optional<Compound> rescue;
    std::string initialiser;  ///< Of an attribute with a body: the function that the body has become.
};

struct FormalGeneric {
    Name name;
    std::optional<TypeText> constraint;
};

struct Renaming {
    Name from;
    Name to;
    std::set<std::string> aliases;
};

struct Parent {
    TypeText type;
    bool conforms = true;
    std::vector<Renaming> renamings;
    std::vector<Name> undefinitions;
    std::vector<Name> redefinitions;
    std::vector<Name> selections;
};

/// `make_from ({A, B})` or `to_a: {A}`, in a `convert` clause.
struct Conversion {
    Name feature;
    bool is_creation = false;
    std::vector<TypeText> types;
};

struct ClassText {
    Name name;
    bool is_library = false;   ///< Of graft's own library.
    bool is_imported = false;  ///< Of a library that the project names.
    bool is_missing = false;   ///< Stands in for a class that is used and declared nowhere.
    bool is_deferred = false;
    bool is_expanded = false;
    bool is_once = false;
    std::vector<FormalGeneric> generics;
    std::vector<Parent> parents;
    std::optional<std::vector<Name>> creators;
    std::vector<Conversion> conversions;
    std::vector<FeatureText> features;
    Assertion invariant;
};

}  // namespace graft::eiffel
