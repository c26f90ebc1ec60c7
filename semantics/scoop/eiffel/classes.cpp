#include "semantics/scoop/eiffel/classes.hpp"

#include <algorithm>

#include "base/source.hpp"

namespace graft::eiffel {
namespace {

/// A parent's feature, and what the heir's `inherit` clause makes of it.
struct Inherited {
    const Class* parent = nullptr;
    const Feature* original = nullptr;
    Feature adapted;
    bool is_selected = false;
};

using InheritedByName = std::map<std::string, std::vector<Inherited>>;

template <typename Item>
void add_new(std::vector<Item>& items, const std::vector<Item>& more) {
    const std::set<Item> known(items.begin(), items.end());
    std::ranges::copy_if(more, std::back_inserter(items), [&](const Item& item) { return !known.contains(item); });
}

void inherit(const Class& parent, const Parent& clause, InheritedByName& inherited) {
    // A compiler's library has more features than graft's, and an heir may have to move those out of its way.
    const bool is_abridged =
        std::ranges::any_of(parent.ancestors, [](const Class* of) { return of->text->is_library && !of->is("ANY"); });
    std::map<const Feature*, const Renaming*> renamings;
    for (const Renaming& renaming : clause.renamings) {
        if (!is_abridged || parent.features.contains(renaming.from.text)) {
            renamings[&parent.feature(renaming.from.text, renaming.from.place)] = &renaming;
        }
    }
    for (const auto& [name, feature] : parent.features) {
        Inherited version{&parent, &feature, feature};
        if (const auto renamed = renamings.find(&feature); renamed != renamings.end()) {
            version.adapted.name = renamed->second->to.text;
            version.adapted.alias = renamed->second->alias;
        }
        inherited[version.adapted.name].push_back(version);
    }
    const auto is_inherited = [&](const Name& name) {
        const auto found = inherited.find(name.text);
        return found != inherited.end() && found->second.back().parent == &parent;
    };
    const auto named = [&](const Name& name) -> Inherited& {
        if (!is_inherited(name)) {
            throw InputError(name.place, "no feature '" + name.text + "' is inherited from " + parent.name());
        }
        return inherited.at(name.text).back();
    };
    for (const Name& name : clause.undefinitions) {
        if (!is_abridged || is_inherited(name)) {
            named(name).adapted.is_deferred = true;
        }
    }
    for (const Name& name : clause.redefinitions) {
        named(name);
    }
    for (const Name& name : clause.selections) {
        named(name).is_selected = true;
    }
}

void check_signature(const FeatureText& text, const Feature& inherited, const Place& place) {
    if (inherited.text->formals.size() != text.formals.size() ||
        inherited.text->result.has_value() != text.result.has_value()) {
        throw InputError(place, "'" + inherited.name + "' does not have the signature that it has in " +
                                    inherited.written_in->name());
    }
}

/// Features of one name become one. The heir's own text decides; without that, at most one may be effective.
Feature joined(const Class& heir, const std::vector<Inherited>& inherited, const FeatureText* own) {
    const auto effective = std::ranges::find_if(inherited, [](const Inherited& a) { return !a.adapted.is_deferred; });
    Feature feature = (effective == inherited.end() ? inherited.front() : *effective).adapted;
    feature.declarations.clear();
    for (const Inherited& version : inherited) {
        const Feature& other = version.adapted;
        if (own == nullptr && !other.is_deferred && other.text != feature.text) {
            throw InputError(heir.text->name.place, "class " + heir.name() + " inherits two features named '" +
                                                        feature.name + "', from " + feature.written_in->name() +
                                                        " and " + other.written_in->name() +
                                                        "; rename, undefine or redefine them");
        }
        check_signature(own == nullptr ? *feature.text : *own, other,
                        (own == nullptr ? heir.text->name : own->name).place);
        add_new(feature.seeds, other.seeds);
        add_new(feature.declarations, other.declarations);
        feature.alias = feature.alias.empty() ? other.alias : feature.alias;
    }
    return feature;
}

void declare(Class& owner, const FeatureText& text, const std::vector<Inherited>& redeclared) {
    Feature& feature = owner.features[text.name.text];
    feature.name = text.name.text;
    feature.alias = text.alias.empty() ? feature.alias : text.alias;
    feature.text = &text;
    feature.written_in = &owner;
    feature.is_deferred = text.kind == FeatureText::Kind::deferred;
    feature.declarations.push_back(&feature);
    feature.precursors.clear();
    for (const Inherited& version : redeclared) {
        feature.precursors.emplace_back(version.parent, version.original);
    }
}

/// Where repeated inheritance gives a seed several features, the selected one keeps it.
void index_by_seed(Class& heir, InheritedByName& inherited) {
    std::map<const Feature*, std::vector<Feature*>> replicas;
    for (auto& [name, feature] : heir.features) {
        for (const Feature* seed : feature.seeds) {
            replicas[seed].push_back(&feature);
        }
    }
    const auto is_selected = [&](const Feature* feature) {
        return std::ranges::any_of(inherited[feature->name], &Inherited::is_selected);
    };
    for (const auto& [seed, features] : replicas) {
        if (features.size() > 1 && std::ranges::count_if(features, is_selected) != 1) {
            throw InputError(heir.text->name.place, "class " + heir.name() + " inherits '" + seed->name + "' of " +
                                                        seed->written_in->name() + " both as '" + features[0]->name +
                                                        "' and as '" + features[1]->name + "'; select one of them");
        }
        for (Feature* feature : features) {
            if (features.size() == 1 || is_selected(feature)) {
                heir.by_seed[seed] = feature;
            } else {
                std::erase(feature->seeds, seed);
            }
        }
    }
    for (auto& [name, feature] : heir.features) {
        if (feature.seeds.empty()) {
            feature.seeds = {&feature};
            heir.by_seed[&feature] = &feature;
        }
    }
}

}  // namespace

void gather_features(Class& heir) {
    heir.ancestors = {&heir};
    heir.conforming = {&heir};
    heir.has_invariant = !heir.text->invariant.empty();
    InheritedByName inherited;
    for (std::size_t k = 0; k < heir.parents.size(); ++k) {
        const Class& parent = *heir.parents[k];
        const Parent clause = heir.text->parents.empty() ? Parent{} : heir.text->parents[k];
        add_new(heir.ancestors, parent.ancestors);
        for (const Class* ancestor : parent.conforming) {
            if (clause.conforms || ancestor->is("ANY")) {
                heir.conforming.insert(ancestor);
            }
        }
        heir.has_invariant = heir.has_invariant || parent.has_invariant;
        inherit(parent, clause, inherited);
    }
    std::map<std::string, const FeatureText*> own;
    for (const FeatureText& text : heir.text->features) {
        if (!own.emplace(text.name.text, &text).second) {
            throw InputError(text.name.place, "class " + heir.name() + " declares '" + text.name.text + "' twice");
        }
    }
    for (const auto& [name, namesakes] : inherited) {
        heir.features[name] = joined(heir, namesakes, own.contains(name) ? own.at(name) : nullptr);
    }
    for (const auto& [name, text] : own) {
        declare(heir, *text, inherited[name]);
    }
    index_by_seed(heir, inherited);
}

bool Class::descends_from(const Class& ancestor) const {
    return std::ranges::find(ancestors, &ancestor) != ancestors.end();
}

const Feature& Class::feature(const std::string& name, const Place& place, int arguments) const {
    if (const auto found = features.find(name); found != features.end()) {
        return found->second;
    }
    for (const auto& [own_name, feature] : features) {
        if (feature.alias == name && (arguments < 0 || std::ssize(feature.text->formals) == arguments)) {
            return feature;
        }
    }
    std::vector<std::string> names;
    add_public_keys(features, names);
    throw InputError(place, (text->is_library ? "unknown or unsupported feature '" : "unknown feature '") + name +
                                "' of class " + this->name() + did_you_mean(name, names));
}

}  // namespace graft::eiffel
