#pragma once

#include <set>
#include <string>

#include "engine/persist/migration.hpp"
#include "workbench/model.hpp"

namespace graft {

/// What a checkpoint says about the model of one search: its grammar as `.graft` text, after comment lines that
/// identify the input by its options and by the hashes of its files.
class StoredModel {
public:
    explicit StoredModel(const Model& model);
    StoredModel(std::string_view text, int version);

    [[nodiscard]] std::string text() const;

    /// Throws `InputError` about the checkpoint unless it was made of the same input as `current`, or cannot tell.
    /// A checkpoint of version 1 whose rules are still the same learns here what its input is.
    void identify_with(const StoredModel& current, const std::filesystem::path& checkpoint);
    /// Replaces the model's rules with the stored ones, if they differ. Its assumptions then say so.
    void impose_on(Model& model, const StoredModel& current) const;

    /// Of version 1: the optimisations that were off.
    std::set<std::string> without;

private:
    [[nodiscard]] bool has_same_rules(const StoredModel& current) const;

    std::vector<std::string> origin_;  ///< Empty if the input is not known.
    bool is_of_version_1_ = false;
    std::string grammar_;
};

/// The order in which the largest shipped module of version 1 mentioned its labels, which is too far from the
/// printed order to be found by trial.
NameOrder version_1_module_order();

}  // namespace graft
