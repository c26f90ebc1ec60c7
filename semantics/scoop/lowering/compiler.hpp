#pragma once

#include <deque>
#include <functional>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "semantics/scoop/lowering/flow.hpp"

namespace graft::eiffel {

void check_argument_count(const Feature& feature, std::size_t given, const Place& place);

/// What an integer literal means in a type, if the type has it.
std::optional<std::int64_t> value_in(const IntegerRange& range, const Term& integer);

/// Checks one routine, as one type has it, and writes its flow graph. It throws `InputError` at the first error.
class Compiler {
public:
    Compiler(ProgramGraph& program, const RoutineInstance& instance);

    void compile();

private:
    /// A variable and what is known of its value. An expression's variable is consumed by the one that uses it.
    struct Operand {
        Node variable{};
        Type type;
        bool is_controlled = false;
        const Term* literal = nullptr;  ///< Of a number that is written out, or is a constant attribute.
        bool is_manifest = false;       ///< It is written out, with no type in braces.
    };

    struct Entity {
        Operand value;  ///< Of a cursor: its index.
        bool is_writable = false;
        bool is_cursor = false;            ///< Rather than the element itself.
        std::optional<Operand> structure;  ///< What a cursor runs over, unless that is an interval.
        bool stands_for_item = false;      ///< `value` is a cursor object, and the name means its `item`.
    };

    /// An `across` that is being compiled.
    struct Iteration {
        std::string name;
        Entity cursor;
        std::optional<Node> range;  ///< An interval's upper bound, or the structure. None with a cursor object.
    };

    /// The instructions that start a block. A handler that must wait goes back to `want`.
    struct Block {
        Node want{};
        Node enter{};
        std::optional<Node> may_wait;  ///< With several alternatives: whether a false clause was a wait condition.
    };

    // routines.cpp
    void compile_routine();
    void compile_getter();
    void compile_invariant();
    void declare_locals();
    void compile_body();
    void declare_signature();
    void read_as(const Feature& version);
    void declare(const Name& name, const Entity& entity);
    Node add_local(const std::string& name, const Type& type);
    Block enter_block(const std::vector<Node>& controlled, const Place& place);

    /// Runs `work`, which compiles something. If that is unsupported, a run stops there, and the result is false.
    bool unless_unsupported(const std::function<void()>& work);
    void stop(Exits exits, const Unsupported& lack);

    // rescue.cpp
    [[nodiscard]] const Feature* default_rescue() const;
    void open_rescue(const std::optional<Block>& block);
    void compile_rescue();
    void compile_retry(const Place& place);
    Exits begin_once();
    void end_once(const Exits& later_calls);
    void remember_once(const Place& place);

    // contracts.cpp
    [[nodiscard]] const std::vector<const Feature*>& versions() const { return routine_.feature->declarations; }
    void if_monitored(const Place& place, const std::function<void()>& compile_assertions);
    Fork clause(const Clause& clause);
    void demand(const Assertion& assertion, const Failure& failure, const std::string& noun);
    void check_invariant(bool on_entry, const Place& place);
    void check_precondition(std::optional<Block> block);
    Exits check_alternative(const Assertion& alternative, const std::optional<Block>& block, bool is_last);
    Fork if_any_fresh(const std::vector<Node>& formals, Node block, const Place& place);
    void save_old_values();
    void save_old_values(const Term& term);
    void check_postcondition();
    void check_variant(const Clause& variant, Node previous);
    [[nodiscard]] std::string describe(const std::string& noun, const Clause& clause) const;

    // instructions.cpp
    void compile(const Compound& compound);
    void compile(const Instruction& instruction);
    void compile_assignment(const Term& target, const Term& source);
    void compile_attempt(const Term& target, const Term& source);
    void compile_assigner_call(const Term& target, const Term& source);
    void compile_call(const Term& call);
    void compile_alternatives(const Instruction& instruction, const std::function<Fork(const Term&)>& test);
    void compile_inspect(const Instruction& instruction);
    void compile_loop(const Instruction& instruction);
    void compile_separate(const Instruction& instruction);
    Type type_of_writable(const Term& target);
    void assign(const Term& target, Node value);

    // iteration.cpp
    Iteration start_across(const Term& range, const Name& cursor, bool is_element);
    void open_cursor(Iteration& iteration, const Term& range);
    Fork has_next(const Iteration& iteration, const Place& place);
    void advance(const Iteration& iteration, const Place& place);
    void drop(const Iteration& iteration, const Place& place);
    Fork quantifier(const Term& term);
    Operand entity_value(const Entity& entity, const Place& place);
    Operand cursor_query(const Entity& cursor, const Term& call);

    // arithmetic.cpp
    Operand literal(const Term& term);
    Operand arithmetic(const Term& term);
    Node as_real(const Operand& number, const Place& place);
    Fork is_below(const Operand& left, const Operand& right, const Place& place);
    void check_divisor(const Term& divisor, Node value, const Place& place);
    Node calculate(const std::string& op, Node left, Node right, const Type& type, const Place& place);
    Node calculate_real(const std::string& op, Node left, Node right, const Type& type, const Place& place);

    // conversions.cpp
    Operand attach(const Operand& source, const Type& target, const Place& place);
    void check_attachment(const Operand& source, const Type& target, const Place& place);
    [[nodiscard]] static bool converts(const Operand& number, const Type& target, bool trusts_constants = false);
    std::optional<Type> balanced(const Operand& left, const Operand& right);
    Operand as_number(const Operand& number, const Type& type, const Place& place);
    Operand convert(const Operand& value, const Type& type, const Place& place);
    void check_range(const Operand& number, const Feature& conversion, const Type& type, const Place& place);
    std::optional<Operand> convert_by_clause(const Operand& source, const Type& target, const Place& place);

    // expanded.cpp
    bool may_be_expanded(const Type& type);
    void detach(const Operand& operand, const Place& place);
    void detach_for(const Operand& target, const std::vector<Node>& arguments, const Place& place);
    void detach_if_foreign(Node variable, const Place& place);
    std::vector<std::pair<const Feature*, Type>> attributes_of(const ClassType& type);
    bool has_expanded_attribute(const ClassType& type);
    void initialise_attributes(const Place& place);
    void initialise_local(const Operand& local, const Place& place);
    Operand default_value(const Type& type, const Place& place);
    Fork identical(const Operand& left, const Operand& right, const Place& place);
    Fork has_identical_attributes(const Term& other);
    bool has_local_reference(const ClassType& type, int depth = 0);
    void check_crossing(const Type& type, const char* role, const char* rule, const Place& place);

    // expressions.cpp
    Operand value(const Term& term, const Type* wanted = nullptr);
    Operand evaluate(const Term& term, const Type* wanted);
    Operand known_value(const Term& term);
    Operand value_for(const Term& term, const Type& wanted);
    Node integer(const Term& term) { return value_for(term, integer_).variable; }
    Operand constant(const Place& place, std::int64_t number, const Type& type);
    Node load(Node variable, const Place& place);
    Operand load(const Operand& operand, const Place& place);
    void store(Node variable, Node value, const Place& place);
    void forget(Node variable, const Place& place);
    Operand current(const Place& place);
    Operand host(const Place& place);
    Operand conditional(const Term& term, const Type* wanted);
    Type common_type(const std::vector<Operand>& operands);
    Operand truth_value(const Fork& fork, const Place& place);
    Fork condition(const Term& term);
    Fork decide(const Term& term);
    Fork connective(const Term& term);
    Fork comparison(const Term& term);
    Fork less(Node left, Node right, const Place& place);
    Fork equal(Node left, Node right, const Place& place);
    Fork is_true(const Operand& operand, const Place& place);
    void assume(const Term& condition, bool truth);

    // object_tests.cpp
    Fork object_test(const Term& term);
    Fork is_instance(const Operand& tested, const Type& wanted, const Place& place);
    Fork is_boxed_number(Node tested, const Type& wanted, const Place& place);
    Fork is_kind(Node tested, Node kind, const Place& place);

    // calls.cpp
    std::optional<Operand> call(const Term& term);
    std::optional<Operand> unqualified_call(const Term& term);
    std::optional<Operand> qualified_call(Operand target, const std::string& name, std::span<const Term> arguments,
                                          const Place& place);
    std::optional<Operand> call_feature(const std::optional<Operand>& target, const Feature& feature,
                                        std::span<const Term> arguments, const Place& place);
    std::optional<Operand> call_on_current(const Feature& feature, std::span<const Term> arguments, const Place& place);
    std::optional<Operand> call_on_basic(const Operand& target, const Feature& feature, std::span<const Term> arguments,
                                         const Place& place);
    std::optional<Operand> call_on_object(const Operand& target, const Feature& feature,
                                          std::span<const Term> arguments, const Place& place);
    std::optional<Operand> call_on_type(const Term& term);
    std::optional<Operand> call_precursor(const Term& term);
    Operand operator_call(const Operand& target, const Term& term);
    Operand result_of(const Operand& target, const Feature& feature, const std::vector<Node>& arguments);
    static Operand seen_from(const Operand& target, Operand result);
    std::vector<Node> copies(std::vector<Node> variables, const Place& place);
    Operand call_helper(const std::string& name, const std::vector<Node>& arguments, const Place& place);
    const Feature& look_up(const Class& of, const std::string& name, std::span<const Term> arguments,
                           const Place& place, int count = -1);
    Operand read_attribute(const Feature& attribute, const Place& place);
    Operand constant_of(const Type& owner, const Feature& feature, const Place& place);
    std::vector<Node> actuals(const Type& target, const Feature& feature, std::span<const Term> arguments,
                              const Place& place);
    Node actual(const Type& target, const Feature& feature, std::size_t position, const Term& argument);
    std::optional<Operand> apply(const Operand& target, const Feature& feature, const std::vector<Node>& arguments,
                                 const char* mode, const Place& place, std::optional<Node> bound = {});
    void emit_call(Node feature, Node target, const std::vector<Node>& arguments, const char* mode, const Place& place,
                   std::optional<Node> result);
    Operand call_target(const Term& term);
    void check_callable(const Operand& target, const std::string& name, const Place& place) const;
    Type type_in(const Type& target, const Feature& feature, const TypeText& text);

    // creation.cpp
    Operand create(const Term& creation, const Type* declared);
    Operand instantiate(const Type& type, const Feature& procedure, const std::vector<Node>& arguments,
                        const Place& place, bool is_passive = false);
    Operand new_object(const Type& type, const Place& place);
    void fill(const Operand& object, std::int64_t position, Node value, const Place& place);
    void fill(const Operand& object, const std::vector<Operand>& items, const Place& place);
    Operand manifest_array(const Term& term, const Type* wanted);
    Operand tuple_of(const std::vector<Operand>& items, const Place& place);
    std::vector<Operand> values(std::span<const Term> terms);

    // agents.cpp
    Operand agent(const Term& term);
    Type agent_type(const Type& target, const AgentSite& site);
    Node agent_operands(const Type& agent, std::span<const Term> arguments, const Place& place);
    void compile_agent(const AgentSite& site);

    // built_ins.cpp
    std::optional<Operand> built_in(const Feature& feature, std::span<const Term> arguments, const Place& place);
    std::optional<Operand> primitive(const Feature& feature, std::span<const Term> arguments, const Place& place);
    std::optional<Operand> from_environment(const std::string& name, const Place& place);
    Operand type_object(const ClassType& type, const Place& place);
    Operand type_name(const Place& place);
    Operand text(const std::string& contents, const Place& place);
    void print(const Term& argument, const Place& place);

    [[nodiscard]] bool in_library() const { return context_.written_in->text->is_library; }
    [[nodiscard]] const Entity* find_entity(const Term& term) const;

    ProgramGraph& program_;
    Universe& universe_;
    RoutineInstance routine_;
    Flow flow_;
    Context context_;
    Type integer_;
    Type boolean_;
    std::map<std::string, Entity> scope_;
    std::map<std::string, Entity> test_locals_;  ///< Those of object tests; any other entity may take such a name.
    std::map<const Term*, Entity> tests_;
    std::vector<Operand> formals_;
    std::vector<Node> separate_formals_;
    std::optional<Operand> self_;  ///< `Current`, where that is a basic value: one more argument.
    std::optional<Operand> result_;
    std::map<const Term*, Operand> old_values_;
    std::map<Node, Operand> arguments_;         ///< The actual arguments, by their variables.
    std::deque<std::vector<Term>> made_terms_;  ///< Kept, since the maps above know terms by their addresses.
    std::vector<Node> called_entities_;         ///< The targets `a` of the calls `a.f` in the last clause.
    bool in_assertion_ = false;
    std::optional<Node> rescue_;      ///< Where an exception in the body goes.
    std::optional<Node> body_start_;  ///< Where `retry` goes.
    std::map<std::string, Entity> body_scope_;
    bool in_rescue_ = false;
    std::optional<Node> once_result_;   ///< `Result`, or a stand-in for it in a once procedure.
    std::optional<Node> in_once_body_;  ///< Whether an exception makes the once routine fail for good.
};

}  // namespace graft::eiffel
