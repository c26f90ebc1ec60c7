#pragma once

#include <deque>
#include <initializer_list>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "rules/model/host_graph.hpp"
#include "semantics/scoop/eiffel/universe.hpp"

namespace graft::eiffel {

using Node = NodeIndex;

/// `philosopher.e:31`
std::string short_place(const Place& place);

struct Field {
    const char* label;
    decltype(HostEdge::target) target;
};

using Fields = std::initializer_list<Field>;

/// A routine whose node exists and whose flow graph is still to be made.
struct RoutineInstance {
    const ClassType* type = nullptr;
    const Feature* feature = nullptr;  ///< Null for the class invariant.
    Node routine{};
    /// The class of the frame's object. A basic value is no object, so its routines run on that of their caller.
    const ClassType* host = nullptr;
};

/// What an `agent` expression applies. Its closed operands are its elements: 0 is the target.
struct AgentSite {
    const Feature* feature = nullptr;
    std::vector<bool> is_open;  ///< The target first.
    Place place;
};

/// What the program is given from outside.
struct Environment {
    std::string input = "1";  ///< The values that it reads from the console, between commas.
    std::string arguments;    ///< Its command line.
    /// The contents of the files that the command line or the program names. None for one that does not exist.
    std::map<std::string, std::optional<std::string>> files;
};

/// What the code of one routine depends on in the rest of the program. Compiling may find more of it, so a program is
/// compiled again until these stay as they are. Most programs have none, and get no code for them.
struct ProgramFacts {
    bool has_rescue = false;
    std::set<const ClassType*> expanded_types;
    std::set<const ClassType*> boxed_types;  ///< Basic types of which a value may stand in an entity of type ANY.
    std::vector<std::string> type_names;     ///< Of the TYPE objects, whose ids count from 1.
    std::set<std::string> opened_files;      ///< Those whose name is written where they are opened.

    bool operator==(const ProgramFacts&) const = default;
};

/// The nodes of `scoop.program` that routines share. A class gets a version of a feature once the class is created
/// somewhere and the feature is called somewhere, so the graph holds only what the root may reach.
class ProgramGraph {
public:
    ProgramGraph(Universe& universe, const Class& root_class, Environment environment, ProgramFacts facts);

    Universe& universe() { return universe_; }
    HostGraph& graph() { return graph_; }
    Node add(const char* type, Fields fields = {});
    void link(Node source, Fields fields);

    /// What a variable of that type refers to at first.
    [[nodiscard]] Node initial(const Type& type) const;
    Node created(const ClassType& type);
    Node called(const Feature& feature);
    [[nodiscard]] std::optional<Node> if_called(const Feature& feature) const;
    /// A feature that is bound to this one version, as `Precursor` needs; with null, the invariant.
    Node bound(const ClassType& type, const Feature* feature, const ClassType* host = nullptr);
    Node routine(const ClassType& type, const Feature* feature, const ClassType* host = nullptr);
    Node attribute(const ClassType& type, const Feature& feature);
    Node once(const Feature& feature);
    /// Makes an `IfInstance` accept the classes that conform to `type`, also those created later.
    void accept_instances(Node test, const ClassType& type);

    const ClassType& agent_type(const ClassType& procedure, AgentSite site);
    [[nodiscard]] const AgentSite* agent_site(const ClassType& type) const;
    [[nodiscard]] const std::vector<const ClassType*>& created_types() const { return created_; }

    [[nodiscard]] const ProgramFacts& facts() const { return facts_; }
    /// The same, with what has been found since.
    ProgramFacts& found() { return found_; }
    /// What the result of a once routine refers to if its body has failed. Its number is the exception's code.
    Node failed_once();
    void assume(const std::string& phrase) { link(root_, {{"assumes", phrase}}); }

    [[nodiscard]] Node root() const { return root_; }
    [[nodiscard]] const Environment& environment() const { return environment_; }
    /// The value of a constant, which is noted as one that may decide the program's size.
    const Term& use_constant(const Feature& constant);

    std::optional<RoutineInstance> next_to_compile();

private:
    using Member = std::pair<const ClassType*, const Feature*>;

    using Hosted = std::pair<Member, const ClassType*>;

    Node class_node(const ClassType& type);
    void accept_if_conforming(Node test, const ClassType& wanted, const ClassType& type);

    Universe& universe_;
    const Class& root_class_;
    Environment environment_;
    ProgramFacts facts_;
    ProgramFacts found_;
    HostGraph graph_;
    Node root_;
    Node void_;
    Node integer_;
    Node boolean_;
    Node character_;
    std::optional<Node> failed_once_;
    std::map<const ClassType*, Node> classes_;
    std::map<const ClassType*, Node> created_classes_;
    std::vector<const ClassType*> created_;
    std::map<const Feature*, Node> features_;
    std::map<const Feature*, std::vector<Member>> uncalled_;
    std::map<Hosted, Node> bound_;
    std::map<Hosted, Node> routines_;
    std::map<Member, Node> attributes_;
    std::map<const FeatureText*, Node> onces_;
    std::vector<std::pair<Node, const ClassType*>> instance_tests_;
    std::deque<ClassType> agent_types_;
    std::map<const ClassType*, AgentSite> agent_sites_;
    std::deque<RoutineInstance> uncompiled_;
};

}  // namespace graft::eiffel
