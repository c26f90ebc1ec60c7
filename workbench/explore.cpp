#include "workbench/explore.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "engine/cluster.hpp"
#include "engine/unwatched.hpp"
#include "workbench/checkpoint/checkpoints.hpp"
#include "workbench/each_start.hpp"
#include "workbench/load/load.hpp"
#include "workbench/merge_check.hpp"
#include "workbench/resources.hpp"

namespace graft {

Run explore(const Model& model, ExploreOptions how) {
    how.gauge = model.gauge;
    how.threads = how.threads != 0 ? how.threads : usable_threads();
    return model.conclude(model.search ? model.search(model.machine, how) : explore(model.machine, how));
}

Run explore(Model& model, const ExploreOptions& how, const CheckpointOptions& checkpoint) {
    Outputs outputs;
    outputs.protect(model.files);
    return SearchSeries({&model}, checkpoint, how.cluster, outputs).explore_next(model, how);
}

ExploreOptions for_comparison(const Model& model, ExploreOptions how, Hunting hunting) {
    // An error that is no rule's, such as unbounded growth, may show only in states that a reduction leaves out.
    if (!model.search && !model.gauge.find_pump) {
        how.reduce = {.errors = Preserved::Errors::each};
    }
    how.hunting = std::move(hunting);
    how.hunting.seeks_each_error = !how.stop_at_first_error;
    return how;
}

Comparison compare(std::span<const Model> models, const ExploreOptions& how) {
    std::vector<Run> runs;
    std::ranges::transform(models, std::back_inserter(runs),
                           [&](const Model& model) { return explore(model, for_comparison(model, how)); });
    return compare_each_start(models, compare(std::move(runs)), how.limits);
}

SearchSeries::SearchSeries(const std::vector<Model*>& models, CheckpointOptions checkpoint, Cluster* cluster,
                           Outputs& outputs)
    : options_(std::move(checkpoint)), cluster_(cluster) {
    if (options_.interval && options_.file.empty()) {
        refuse_usage("--checkpoint-every needs --checkpoint");
    }
    if (!options_.is_wanted() && cluster_ == nullptr) {
        return;
    }
    const Unwatched reading;
    std::vector<StoredModel> current;
    for (const Model* model : models) {
        // The processes swap keys, which also depend on the optimisations.
        std::string digest = stable_hash(current.emplace_back(*model).text());
        for (const OptimisationSwitch& one : optimisation_switches) {
            digest += model->machine.optimisations().*one.enabled ? '+' : '-';
        }
        if (cluster_ != nullptr &&
            std::ranges::count(cluster_->exchange(std::vector(cluster_->size(), digest)), digest) != cluster_->size()) {
            refuse_file(model->request.input, "the processes have not all read the same model");
        }
    }
    if (options_.is_wanted() && is_leader()) {
        checkpoints_ = std::make_unique<Checkpoints>(options_, current, outputs);
    }
    for (std::size_t search = 0; search < models.size() && !options_.resume.empty(); ++search) {
        NameOrder order = name_order(models[search]->grammar());
        StoredModel(broadcast(checkpoints_ ? checkpoints_->models()[search].text() : ""), 2)
            .impose_on(*models[search], current[search]);
        if (checkpoints_) {
            checkpoints_->prepare(search, *models[search], std::move(order));
        }
    }
}

SearchSeries::~SearchSeries() = default;

bool SearchSeries::is_leader() const {
    return cluster_ == nullptr || cluster_->rank() == 0;
}

std::string SearchSeries::broadcast(const std::string& text) const {
    return cluster_ == nullptr ? text : cluster_->exchange(std::vector(cluster_->size(), text)).front();
}

Run SearchSeries::run_next(ExploreOptions how, const std::function<Run(const ExploreOptions&)>& search) {
    how.cluster = cluster_;
    how.archive = checkpoints_.get();
    if (checkpoints_) {
        checkpoints_->begin_next_search();
    }
    if (!options_.resume.empty() &&
        broadcast(checkpoints_ && checkpoints_->resumes_full_search() ? "full" : "") == "full") {
        how.forbids_reduction = true;
    }
    Run run;
    try {
        run = search(how);
    } catch (const InputError& error) {
        // The engine does not know which file its saved states come from.
        throw checkpoints_ && checkpoints_->resumes_search() ? with_file(error, options_.resume) : error;
    }
    if (!checkpoints_) {
        return run;
    }
    const std::string file = options_.file.string();
    if (!checkpoints_->failure().empty()) {
        run.warnings.push_back(fmt::format("the end of this search is not in {}: {}", file, checkpoints_->failure()));
    } else if (!run.exploration.complete() && std::filesystem::exists(file)) {
        run.warnings.push_back(fmt::format("the search is saved; add --resume {} to carry on", file));
    }
    return run;
}

Run SearchSeries::explore_next(const Model& model, const ExploreOptions& how) {
    return run_next(how, [&](const ExploreOptions& options) {
        Run run = explore(model, options);
        check_merge(model, options, run);
        return run;
    });
}

}  // namespace graft
