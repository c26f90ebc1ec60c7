#pragma once

#include <map>
#include <string>
#include <tuple>
#include <utility>
#include <vector>

#include "semantics/scoop/eiffel/classes.hpp"

namespace graft::eiffel {

struct ClassType;

struct Type {
    const ClassType* base = nullptr;  ///< Null for the type of `Void`.
    bool is_separate = false;
    bool is_marked = false;  ///< Separate by its own mark, and not only by an actual generic.

    auto operator<=>(const Type&) const = default;
    [[nodiscard]] bool is_basic() const;
    [[nodiscard]] bool is_integer() const;
    /// Whether it is based on the library class of that name.
    [[nodiscard]] bool is(std::string_view library_class) const;
    [[nodiscard]] bool is_real() const { return is("REAL_32") || is("REAL_64"); }
    [[nodiscard]] bool is_number() const { return is_integer() || is_real(); }
    /// Of a program's own; basic types are not meant.
    [[nodiscard]] bool is_expanded() const;
    [[nodiscard]] bool is_missing() const;
    /// Whether it is the type of a value that something unsupported would have computed.
    [[nodiscard]] bool is_unknown() const;
    [[nodiscard]] std::string name() const;
};

/// The values of an integer type. A NATURAL_64 is held as the signed number with the same bits.
struct IntegerRange {
    int bits = 0;  ///< 0 for any other type.
    bool is_signed = true;

    [[nodiscard]] std::int64_t span() const { return bits == 64 ? 0 : std::int64_t{1} << bits; }
    [[nodiscard]] std::int64_t low() const { return is_signed ? -span() / 2 : 0; }
    [[nodiscard]] bool has(std::int64_t number) const {
        return bits == 64 ? is_signed || number >= 0 : number >= low() && number < low() + span();
    }
};

/// A class with its actual generics. The open operands of an agent are always one tuple.
struct ClassType {
    const Class* of = nullptr;
    std::vector<Type> generics;
    std::string name;
    bool is_basic = false;
    int depth = 0;
    IntegerRange range;
    std::vector<std::string> labels;  ///< Of a tuple.
    std::size_t size = 1;             ///< How many classes its name spells.
    bool is_expanded = false;
};

/// Where a text is read: it is written in one class, and applied to objects of a type that descends from it.
struct Context {
    const ClassType* current = nullptr;
    const Class* written_in = nullptr;
    const FeatureText* routine = nullptr;

    /// The current type's version of a feature of `written_in`.
    [[nodiscard]] const Feature& feature(const std::string& name, const Place& place) const;
};

/// The classes of a program and of the library, and their types. Tables and types are made when first asked for.
/// A program's class hides a library class of the same name from the program.
class Universe {
public:
    /// `mappings` make one class name stand for another. Throws `InputError` if two classes have one name.
    explicit Universe(std::vector<ClassText> texts, std::map<std::string, std::string> mappings = {});

    [[nodiscard]] const std::vector<ClassText>& texts() const { return texts_; }
    /// A class that is declared nowhere is noted as lacking, and gets a stand-in.
    const Class& find(const Name& name, bool from_library = false);
    /// Throws `InputError` for such a class.
    const Class& find_declared(const Name& name);
    const Class& class_of(const ClassText& text);

    Type type(const Class& of, std::vector<Type> generics, const Place& place, std::vector<std::string> labels = {});
    Type unknown_type() { return type(find({unknown_class}), {}, {}); }
    Type library_type(const std::string& name, std::vector<Type> generics = {});
    Type resolve(const TypeText& text, const Context& context);
    /// A type of the class that is good enough to check its text with: each formal generic is its constraint.
    Type some_type(const Class& of);
    bool conforms(const ClassType& type, const ClassType& ancestor);
    const ClassType& as_ancestor(const ClassType& type, const Class& ancestor);

    void set_constant(const FeatureText& constant, Term value) { overridden_[&constant] = std::move(value); }
    [[nodiscard]] const Term& value_of(const FeatureText& constant) const;

    /// Notes something that the program uses and graft lacks.
    void note_lack(const Unsupported& lack);
    /// Each with the place of its first use.
    [[nodiscard]] const std::map<std::string, Place>& lacks() const { return lacks_; }

private:
    [[nodiscard]] const ClassText* declaration_of(const std::string& name, bool from_library) const;
    [[nodiscard]] std::string why_missing(const std::string& name) const;
    const Class& stand_in(const std::string& name, const Place& place);
    const ClassType& expanded(const ClassType& type);
    void check_size(const Class& made);
    Type resolve_anchor(const Name& anchor, const Context& context);
    Type type_of_query(const ClassType& type, const Feature& feature, const Place& place);
    void gather_operands(const Class& agent, std::vector<Type>& generics);
    Type resolve_class(const TypeText& text, const Context& context);

    std::vector<ClassText> texts_;
    std::map<std::string, const ClassText*> program_;
    std::map<std::string, const ClassText*> library_;
    std::map<std::string, std::string> mappings_;
    std::map<std::string, ClassText> missing_;
    std::map<std::string, Place> lacks_;
    std::map<const ClassType*, ClassType> expanded_types_;
    std::map<const ClassText*, Class> classes_;
    std::vector<const ClassText*> unfinished_;
    std::map<const FeatureText*, Term> overridden_;
    std::map<std::tuple<const Class*, std::vector<Type>, std::vector<std::string>>, ClassType> types_;
    std::map<std::pair<const ClassType*, const Feature*>, Type> query_types_;
    std::size_t feature_count_ = 0;
    std::size_t derivations_ = 0;
    int depth_ = 0;
};

}  // namespace graft::eiffel
