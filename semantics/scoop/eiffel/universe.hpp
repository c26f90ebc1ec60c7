#pragma once

#include <map>
#include <string>
#include <utility>
#include <vector>

#include "graft/semantics/scoop/eiffel/syntax.hpp"

namespace graft::eiffel {

struct Class;

/// A feature as one class has it.
struct Feature {
    std::string name;
    const FeatureText* text = nullptr;
    const Class* written_in = nullptr;
    const Feature* precursor = nullptr;  ///< The version that `text` redeclares.
    const FeatureText* seed = nullptr;   ///< The first version, which identifies it through every renaming.
};

struct Class {
    const ClassText* text = nullptr;
    const Class* parent = nullptr;
    std::map<std::string, Feature> features;
    std::map<const FeatureText*, const Feature*> by_seed;

    [[nodiscard]] const std::string& name() const { return text->name.text; }
    [[nodiscard]] bool descends_from(const Class& ancestor) const;
    [[nodiscard]] bool has_invariant() const;
    /// By name or alias. Throws `InputError` if there is none.
    [[nodiscard]] const Feature& feature(const std::string& name, const Place& place) const;
};

struct ClassType;

struct Type {
    const ClassType* base = nullptr;  ///< Null for the type of `Void`.
    bool is_separate = false;
    bool is_marked = false;  ///< Separate by its own mark, and not only by an actual generic.

    auto operator<=>(const Type&) const = default;
    [[nodiscard]] bool is_basic() const;
    [[nodiscard]] std::string name() const;
};

/// A class with its actual generics.
struct ClassType {
    const Class* of = nullptr;
    std::vector<Type> generics;
    std::string name;
    bool is_basic = false;
    int depth = 0;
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
    /// Throws `InputError` if two classes have one name.
    explicit Universe(std::vector<ClassText> texts);

    [[nodiscard]] const std::vector<ClassText>& texts() const { return texts_; }
    const Class& find(const Name& name, bool from_library = false);
    const Class& class_of(const ClassText& text);

    Type type(const Class& of, std::vector<Type> generics, const Place& place);
    Type library_type(const std::string& name, std::vector<Type> generics = {});
    Type resolve(const TypeText& text, const Context& context, int depth = 0);
    /// A type of the class that is good enough to check its text with: each formal generic is its constraint.
    Type some_type(const Class& of);
    bool conforms(const ClassType& type, const ClassType& ancestor);
    const ClassType& as_ancestor(const ClassType& type, const Class& ancestor);

    void set_constant(const FeatureText& constant, std::int64_t number) { overridden_[&constant] = number; }
    [[nodiscard]] std::int64_t value_of(const FeatureText& constant) const;

private:
    Type resolve_anchor(const Name& anchor, const Context& context, int depth);
    Type resolve_class(const TypeText& text, const Context& context, int depth);

    std::vector<ClassText> texts_;
    std::map<std::string, const ClassText*> program_;
    std::map<std::string, const ClassText*> library_;
    std::map<const ClassText*, Class> classes_;
    std::vector<const ClassText*> unfinished_;
    std::map<const FeatureText*, std::int64_t> overridden_;
    std::map<std::pair<const Class*, std::vector<Type>>, ClassType> types_;
};

}  // namespace graft::eiffel
