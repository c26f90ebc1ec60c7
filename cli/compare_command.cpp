#include <fmt/core.h>

#include <algorithm>

#include "graft/cli/formats.hpp"
#include "graft/cli/option_values.hpp"
#include "graft/cli/publish.hpp"
#include "graft/cli/search.hpp"

namespace graft::cli {

ExitStatus compare_command(const Options& options) {
    const Stopwatch loading;
    Outputs outputs;
    // All are loaded first, so that a mistake in the last does not cost the searches before it.
    std::vector<Subject> subjects;
    for (const std::string& semantics : options.semantics) {
        if (semantics.empty()) {
            refuse_usage("--semantics has an empty name in its list");
        }
        if (std::count(options.semantics.begin(), options.semantics.end(), semantics) > 1) {
            refuse_usage(fmt::format("--semantics names {} twice", semantics));
        }
        subjects.push_back(Subject::load(options, semantics, outputs));
    }
    for (const std::filesystem::path& file : options.out) {
        require_format(outputs.check(file), ".json .txt");
    }
    const double load_seconds = loading.seconds();

    const ExploreOptions how = search_options(options);
    std::vector<Run> runs;
    runs.reserve(subjects.size());
    for (const Subject& subject : subjects) {
        runs.push_back(subject.conclude(search(subject, how)));
    }
    return publish(compare(std::move(runs)), options, how.limits, load_seconds, outputs);
}

}  // namespace graft::cli
