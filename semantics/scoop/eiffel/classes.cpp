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
    const bool is_abridged = parent.is_abridged;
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
            version.adapted.aliases = renamed->second->aliases;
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
        if (!is_abridged) {
            named(name);
        }
    }
    for (const Name& name : clause.selections) {
        if (!is_abridged || is_inherited(name)) {
            named(name).is_selected = true;
        }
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
        feature.aliases.insert(other.aliases.begin(), other.aliases.end());
    }
    return feature;
}

void declare(Class& owner, const FeatureText& text, const std::vector<Inherited>& redeclared) {
    Feature& feature = owner.features[text.name.text];
    feature.name = text.name.text;
    feature.aliases.insert(text.aliases.begin(), text.aliases.end());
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
    heir.missing_ancestor = heir.text->is_missing ? &heir : nullptr;
    heir.is_abridged = heir.text->is_missing || (heir.text->is_library && !heir.is("ANY"));
    const auto is_known = [](const Class* parent) { return !parent->text->is_missing; };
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
        heir.missing_ancestor = heir.missing_ancestor != nullptr ? heir.missing_ancestor : parent.missing_ancestor;
        heir.is_abridged = heir.is_abridged || parent.is_abridged;
        // A missing parent has only the features of ANY, which must not clash with another parent's versions.
        if (is_known(&parent) || (k == 0 && std::ranges::none_of(heir.parents, is_known))) {
            inherit(parent, clause, inherited);
        }
    }
    // But a missing parent does supply those that the others leave deferred.
    for (const Class* parent : heir.parents) {
        for (const auto& [name, feature] : parent->features) {
            const auto is_deferred = [](const Inherited& version) { return version.adapted.is_deferred; };
            if (!is_known(parent) && inherited.contains(name) && std::ranges::all_of(inherited[name], is_deferred)) {
                inherited[name].push_back({parent, &feature, feature});
            }
        }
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

const Feature* Class::find(const std::string& name, int arguments) const {
    if (const auto found = features.find(name); found != features.end()) {
        return &found->second;
    }
    for (const auto& [own_name, feature] : features) {
        if (feature.aliases.contains(name) && (arguments < 0 || std::ssize(feature.text->formals) == arguments)) {
            return &feature;
        }
    }
    return nullptr;
}

const Feature& Class::feature(const std::string& name, const Place& place, int arguments) const {
    if (const Feature* found = find(name, arguments)) {
        return *found;
    }
    if (this->name() == unknown_class) {
        throw Unsupported(place, "");
    }
    const std::string subject = "feature '" + name + "' of class " + this->name();
    if (text->is_missing) {
        throw Unsupported(place, "the " + subject + ", which is missing");
    }
    std::vector<std::string> names;
    add_public_keys(features, names);
    if (missing_ancestor != nullptr) {
        throw Unsupported(place, "the " + subject + ", perhaps inherited from the missing class " +
                                     missing_ancestor->name() + did_you_mean(name, names));
    }
    if (is_abridged) {
        throw Unsupported(place, "the " + subject + ", which graft's library lacks" + did_you_mean(name, names));
    }
    throw InputError(place, "unknown " + subject + did_you_mean(name, names));
}

}  // namespace graft::eiffel
