#include "semantics/scoop/lowering/program_graph.hpp"

#include <algorithm>

namespace graft::eiffel {
namespace {

template <typename Key, typename Make>
Node remembered(std::map<Key, Node>& known, const Key& key, Make make) {
    const auto found = known.find(key);
    return found != known.end() ? found->second : known.emplace(key, make()).first->second;
}

std::string routine_name(const Feature* feature) {
    return feature == nullptr ? "invariant" : feature->name;
}

}  // namespace

std::string short_place(const Place& place) {
    return place.file->substr(place.file->rfind('/') + 1) + ":" + std::to_string(place.line);
}

ProgramGraph::ProgramGraph(Universe& universe, const Class& root_class, Environment environment, ProgramFacts facts)
    : universe_(universe),
      root_class_(root_class),
      environment_(std::move(environment)),
      facts_(facts),
      found_(std::move(facts)),
      root_(add("Root")),
      void_(graph_.add_node("Void", "Void")),
      integer_(add("Basic", {{"kind", std::string("INTEGER")}, {"fraction", 0.0}})),
      boolean_(add("Basic", {{"kind", std::string("BOOLEAN")}})),
      character_(add("Basic", {{"kind", std::string("CHARACTER")}})) {}

Node ProgramGraph::initial(const Type& type) const {
    return type.is_number() || type.is("POINTER") ? integer_
           : type.is("BOOLEAN")                   ? boolean_
           : type.is("CHARACTER")                 ? character_
                                                  : void_;
}

Node ProgramGraph::failed_once() {
    if (!failed_once_) {
        failed_once_ = add("Basic", {{"kind", std::string("FAILURE")}});
    }
    return *failed_once_;
}

const Term& ProgramGraph::use_constant(const Feature& constant) {
    const Term& value = universe_.value_of(*constant.text);
    const Class& owner = *constant.written_in;
    if (value.kind == Term::Kind::integer && !owner.text->is_library) {
        const std::string name = root_class_.descends_from(owner) ? root_class_.version_of(constant).name
                                                                  : owner.name() + "." + constant.text->name.text;
        link(root_, {{"size", name + "=" + std::to_string(value.number)}});
    }
    return value;
}

Node ProgramGraph::add(const char* type, Fields fields) {
    const Node node = graph_.add_node(type);
    link(node, fields);
    return node;
}

void ProgramGraph::link(Node source, Fields fields) {
    for (const Field& field : fields) {
        graph_.edges.push_back({source, field.label, field.target});
    }
}

Node ProgramGraph::class_node(const ClassType& type) {
    return remembered(classes_, &type, [&] { return add("Class", {{"name", type.of->name()}, {"type", type.name}}); });
}

Node ProgramGraph::created(const ClassType& type) {
    return remembered(created_classes_, &type, [&] {
        const Node node = class_node(type);
        created_.push_back(&type);
        for (const auto& [name, feature] : type.of->features) {
            if (feature.text->kind == FeatureText::Kind::attribute) {
                link(node, {{"attribute", attribute(type, feature)}});
            }
            for (const Feature* seed : feature.seeds) {
                if (const std::optional<Node> called = if_called(*seed)) {
                    link(*called, {{"version", routine(type, &feature)}});
                } else {
                    uncalled_[seed].emplace_back(&type, &feature);
                }
            }
        }
        if (type.of->descends_from(universe_.find({"STRING"}, true))) {
            graph_.add_flag(node, "has_text");
        }
        if (type.is_expanded) {
            graph_.add_flag(node, "expanded");
            found_.expanded_types.insert(&type);
        }
        if (type.of->descends_from(universe_.find({"DISPOSABLE"}, true))) {
            assume("the garbage collector calls no 'dispose'");
        }
        if (const Class* missing = type.of->missing_ancestor; missing != nullptr) {
            assume("the missing class " + missing->name() + " gives its heirs no contract, and redefines nothing");
        }
        for (const auto& [test, wanted] : instance_tests_) {
            accept_if_conforming(test, *wanted, type);
        }
        return node;
    });
}

Node ProgramGraph::called(const Feature& feature) {
    return remembered(features_, feature.seed(), [&] {
        const Node node = add("Feature", {{"name", feature.seed()->name}});
        for (const auto& [type, version] : uncalled_[feature.seed()]) {
            link(node, {{"version", routine(*type, version)}});
        }
        return node;
    });
}

std::optional<Node> ProgramGraph::if_called(const Feature& feature) const {
    const auto found = features_.find(feature.seed());
    return found == features_.end() ? std::nullopt : std::optional(found->second);
}

Node ProgramGraph::bound(const ClassType& type, const Feature* feature, const ClassType* host) {
    return remembered(bound_, Hosted{{&type, feature}, host}, [&] {
        return add("Feature", {{"name", routine_name(feature)}, {"version", routine(type, feature, host)}});
    });
}

Node ProgramGraph::routine(const ClassType& type, const Feature* feature, const ClassType* host) {
    host = host == nullptr ? &type : host;
    return remembered(routines_, Hosted{{&type, feature}, host}, [&] {
        const Node node = add("Routine", {{"name", routine_name(feature)}, {"class", class_node(*host)}});
        uncompiled_.push_back({&type, feature, node, host});
        return node;
    });
}

Node ProgramGraph::attribute(const ClassType& type, const Feature& feature) {
    return remembered(attributes_, Member{&type, &feature}, [&] {
        const Type declared = universe_.resolve(feature.text->result.value(), {&type, feature.written_in});
        return add("Attribute", {{"name", feature.name}, {"initial", initial(declared)}});
    });
}

Node ProgramGraph::once(const Feature& feature) {
    return remembered(onces_, feature.text, [&] { return add("Once", {{"name", feature.text->name.text}}); });
}

void ProgramGraph::accept_if_conforming(Node test, const ClassType& wanted, const ClassType& type) {
    if (universe_.conforms(type, wanted)) {
        link(test, {{"accepts", class_node(type)}});
    }
}

void ProgramGraph::accept_instances(Node test, const ClassType& type) {
    instance_tests_.emplace_back(test, &type);
    for (const ClassType* created : created_) {
        accept_if_conforming(test, type, *created);
    }
}

const ClassType& ProgramGraph::agent_type(const ClassType& procedure, AgentSite site) {
    ClassType& type = agent_types_.emplace_back(procedure);
    type.name = "agent " + std::to_string(agent_types_.size());
    agent_sites_.emplace(&type, std::move(site));
    return type;
}

const AgentSite* ProgramGraph::agent_site(const ClassType& type) const {
    const auto found = agent_sites_.find(&type);
    return found == agent_sites_.end() ? nullptr : &found->second;
}

std::optional<RoutineInstance> ProgramGraph::next_to_compile() {
    if (uncompiled_.empty()) {
        return std::nullopt;
    }
    const RoutineInstance instance = uncompiled_.front();
    uncompiled_.pop_front();
    return instance;
}

}  // namespace graft::eiffel
