#include "workbench/explore.hpp"

#include <fmt/core.h>
#include <tbb/info.h>

#include <algorithm>
#include <thread>

#include "cli/process/limits.hpp"
#include "cli/options/values.hpp"
#include "cli/process/peers.hpp"

namespace graft::cli {
namespace {

/// `mpirun` may have bound the process to some cores, or have left all to all.
unsigned share_of_the_cores(const Peers& peers) {
    return std::clamp(std::thread::hardware_concurrency() / peers.neighbours(), 1U,
                      static_cast<unsigned>(tbb::info::default_concurrency()));
}

}  // namespace

Series::Series(const Options& options, const std::vector<Subject*>& subjects, Outputs& outputs) : options_(options) {
    const CheckpointOptions& checkpoint = options.checkpoint;
    if (checkpoint.interval && checkpoint.file.empty()) {
        refuse_usage("--checkpoint-every needs --checkpoint");
    }
    if (!checkpoint.is_wanted() && options.peers == nullptr) {
        return;
    }
    const Unwatched reading;
    std::vector<StoredModel> current;
    for (const Subject* subject : subjects) {
        current.emplace_back(*subject);
        std::string text = current.back().text();
        for (const OptimisationSwitch& one : optimisation_switches) {
            text += options.optimisations.*one.enabled ? '+' : '-';
        }
        if (options.peers != nullptr && !options.peers->agree_on(text)) {
            refuse_file(options.model.input, "the processes have not all read the same model");
        }
    }
    if (checkpoint.is_wanted() && reports()) {
        checkpoints_.emplace(checkpoint, current, outputs);
    }
    for (std::size_t search = 0; search < subjects.size() && !checkpoint.resume.empty(); ++search) {
        std::string text = checkpoints_ ? checkpoints_->models()[search].text() : "";
        if (options.peers != nullptr) {
            text = options.peers->exchange(std::vector(options.peers->size(), text)).front();
        }
        NameOrder order = name_order(subjects[search]->machine.grammar());
        StoredModel(text, 2).impose_on(*subjects[search], current[search]);
        if (checkpoints_) {
            checkpoints_->prepare(search, *subjects[search], std::move(order));
        }
    }
}

bool Series::reports() const {
    return options_.peers == nullptr || options_.peers->rank() == 0;
}

Run Series::run_next(const Subject& subject, ExploreOptions how) {
    how.cluster = options_.peers;
    if (options_.peers != nullptr && how.threads == 0) {
        how.threads = share_of_the_cores(*options_.peers);
    }
    if (!checkpoints_) {
        return subject.conclude(search(subject, how));
    }
    checkpoints_->begin_next_search();
    how.archive = &*checkpoints_;
    Run run = subject.conclude(search(subject, how));
    const std::string file = options_.checkpoint.file.string();
    if (!checkpoints_->failure().empty()) {
        run.warnings.push_back(fmt::format("the end of this search is not in {}: {}", file, checkpoints_->failure()));
    } else if (!run.exploration.complete() && std::filesystem::exists(file)) {
        run.warnings.push_back(fmt::format("the search is saved; add --resume {} to carry on", file));
    }
    return run;
}

void require_plain_search(const Options& options, std::string_view what) {
    if (options.checkpoint.is_wanted() || options.peers != nullptr) {
        refuse_usage(fmt::format("{} needs all transitions in one run of one process, so it does not go with {}", what,
                                 options.peers != nullptr ? "--distributed" : "--checkpoint or --resume"));
    }
}

}  // namespace graft::cli
