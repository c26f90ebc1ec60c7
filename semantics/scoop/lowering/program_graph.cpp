#include "graft/semantics/scoop/lowering/program_graph.hpp"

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

ProgramGraph::ProgramGraph(Universe& universe)
    : universe_(universe), void_(graph_.add_node("Void", "Void")), basic_(graph_.add_node("Basic", "Basic")) {}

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
            if (const std::optional<Node> called = if_called(feature)) {
                link(*called, {{"version", routine(type, &feature)}});
            } else {
                uncalled_[feature.seed].emplace_back(&type, &feature);
            }
        }
        for (const auto& [test, wanted] : instance_tests_) {
            accept_if_conforming(test, *wanted, type);
        }
        return node;
    });
}

Node ProgramGraph::called(const Feature& feature) {
    return remembered(features_, feature.seed, [&] {
        const Node node = add("Feature", {{"name", feature.seed->name.text}});
        for (const auto& [type, version] : uncalled_[feature.seed]) {
            link(node, {{"version", routine(*type, version)}});
        }
        return node;
    });
}

std::optional<Node> ProgramGraph::if_called(const Feature& feature) const {
    const auto found = features_.find(feature.seed);
    return found == features_.end() ? std::nullopt : std::optional(found->second);
}

Node ProgramGraph::bound(const ClassType& type, const Feature* feature) {
    return remembered(bound_, Member{&type, feature}, [&] {
        return add("Feature", {{"name", routine_name(feature)}, {"version", routine(type, feature)}});
    });
}

Node ProgramGraph::routine(const ClassType& type, const Feature* feature) {
    return remembered(routines_, Member{&type, feature}, [&] {
        const Node node = add("Routine", {{"name", routine_name(feature)}, {"class", class_node(type)}});
        jobs_.push_back({&type, feature, node});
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

std::optional<Job> ProgramGraph::next_job() {
    if (jobs_.empty()) {
        return std::nullopt;
    }
    const Job job = jobs_.front();
    jobs_.pop_front();
    return job;
}

}  // namespace graft::eiffel
