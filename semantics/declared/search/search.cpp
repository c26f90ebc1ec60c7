#include "semantics/declared/search/search.hpp"

#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

#include <algorithm>
#include <atomic>
#include <unordered_set>

#include "engine/watchdog.hpp"
#include "semantics/declared/text/chart.hpp"

namespace graft::declared {
namespace {

/// With more programs of one size, the search goes over to sampling, unless the user has asked for that size.
constexpr std::uint64_t most_programs_of_a_size = 50'000;
/// Samples are drawn from this many sizes, starting with the first that was not exhausted.
constexpr unsigned sampled_sizes = 8;
/// After this many sizes in a row without a program, the language is taken to have no larger ones.
constexpr unsigned most_empty_sizes = 32;
constexpr std::size_t largest_batch = 1024;

bool shares_difference(const Judgement& judgement, const std::set<std::string>& wanted) {
    return judgement.kind == Judgement::Kind::differ &&
           std::ranges::any_of(judgement.differences,
                               [&](const std::string& difference) { return wanted.contains(difference); });
}

/// In a generated program, only what comes from the template has a place in a text.
std::size_t template_fillers(const SyntaxTree& tree, PhraseId phrase = 0) {
    std::size_t count = 0;
    for (const Filler& filler : tree[phrase].fillers) {
        count +=
            (filler.span.line != 0 ? 1 : 0) + (filler.child != no_phrase ? template_fillers(tree, filler.child) : 0);
    }
    return count;
}

/// A changed tree is a program only if its text can be read, so the judge gets what was read.
class Shrinker {
public:
    Shrinker(const ProgramSpace& space, const Judge& judge) : space_(space), automaton_(space.syntax), judge_(judge) {}

    [[nodiscard]] SyntaxTree parse(const SourceFile& program) const {
        return parse_program(space_.syntax, automaton_, program);
    }

    /// Empty if no smaller program has one of the differences. `only_parts` is for a generated one, and spares its
    /// template.
    std::optional<SyntaxTree> step(const SyntaxTree& tree, const std::set<std::string>& differences, bool only_parts) {
        std::optional<SyntaxTree> smaller;
        any_smaller_program(space_.syntax, tree, only_parts, [&](const SyntaxTree& candidate) {
            if (only_parts && template_fillers(candidate) != template_fillers(tree)) {
                return false;
            }
            try {
                SyntaxTree read = parse({"program", print_program(space_.syntax, candidate)});
                ++tried;
                smaller = shares_difference(judge_(read), differences) ? std::optional(std::move(read)) : std::nullopt;
            } catch (const InputError&) {
                return false;
            }
            return smaller.has_value();
        });
        return smaller;
    }

    /// A limit leaves the program as small as it has become.
    void shrink(SyntaxTree tree, const Judgement& judgement, ProgramSearch& result) {
        const std::optional<StopReason> limit = engine::until_stopped([&] {
            while (std::optional<SyntaxTree> smaller = step(tree, {*judgement.differences.begin()}, false)) {
                tree = std::move(*smaller);
            }
        });
        result.stop = limit.value_or(StopReason::complete);
        result.sampled += tried;
        result.programs.push_back({print_program(space_.syntax, tree), space_.size_of(tree)});
    }

    std::uint64_t tried = 0;

private:
    const ProgramSpace& space_;
    ParserAutomaton automaton_;
    const Judge& judge_;
};

class ProgramSearcher {
public:
    ProgramSearcher(const ProgramSpace& space, const Judge& judge, const SearchOptions& options)
        : space_(space),
          judge_(judge),
          options_(options),
          watchdog_(options.limits),
          arena_(options.threads == 0 ? tbb::task_arena::automatic : static_cast<int>(options.threads)),
          shrinker_(space, judge) {}

    ProgramSearch run() && {
        result_.restrictions = space_.restrictions();
        const std::optional<StopReason> limit = engine::until_stopped([&] {
            unsigned size = 0;
            for (unsigned empty = 0;
                 size <= options_.max_size.value_or(size) && (size <= space_.least_size || empty < most_empty_sizes);
                 ++size) {
                const std::size_t known = result_.sizes.size();
                if (!exhaust(size)) {
                    return result_.programs.empty() ? sample(size) : void();
                }
                result_.exhausted_size = size;
                empty = result_.sizes.size() == known && size >= space_.least_size ? empty + 1 : 0;
            }
        });
        result_.stop = limit.value_or(result_.stop);
        return std::move(result_);
    }

private:
    /// Unless all are wanted, those after the first that differs may be left out.
    std::vector<std::optional<Judgement>> judge_batch(const std::vector<SyntaxTree>& batch) {
        std::vector<std::optional<Judgement>> judgements(batch.size());
        std::atomic<std::size_t> next = 0;
        std::atomic<bool> is_found = false;
        const auto work = [&](int /*thread*/) {
            while (!is_found) {
                const std::size_t index = next++;
                if (index >= batch.size()) {
                    return;
                }
                if (judgements[index].emplace(judge_(batch[index])).kind == Judgement::Kind::differ &&
                    !options_.wants_all) {
                    is_found = true;
                }
            }
        };
        arena_.execute([&] { tbb::parallel_for(0, arena_.max_concurrency(), work); });
        return judgements;
    }

    std::vector<SyntaxTree> unseen_among(std::vector<SyntaxTree> programs, std::unordered_set<std::string>& seen) {
        std::vector<std::string> forms(programs.size());
        arena_.execute([&] {
            tbb::parallel_for(std::size_t{0}, programs.size(),
                              [&](std::size_t index) { forms[index] = space_.canonical_form(programs[index]); });
        });
        std::vector<SyntaxTree> unseen;
        for (std::size_t index = 0; index < programs.size(); ++index) {
            if (seen.insert(std::move(forms[index])).second) {
                unseen.push_back(std::move(programs[index]));
            }
        }
        return unseen;
    }

    /// Batches start small, so that an early find costs little.
    std::size_t next_batch_size() { return batch_size_ = std::min(2 * batch_size_, largest_batch); }

    /// False if it has found a program or given up.
    bool exhaust(unsigned size) {
        Choices choices;
        std::unordered_set<std::string> seen;
        for (bool has_more = true; has_more;) {
            std::vector<SyntaxTree> batch;
            for (const std::size_t wanted = next_batch_size(); has_more && batch.size() < wanted;
                 has_more = choices.advance()) {
                watchdog_.tick();
                if (std::optional<SyntaxTree> tree = space_.generate(size, choices)) {
                    batch.push_back(std::move(*tree));
                }
            }
            batch = unseen_among(std::move(batch), seen);
            if (!count(size, batch, judge_batch(batch)) ||
                (has_more && !options_.max_size && seen.size() >= most_programs_of_a_size)) {
                return false;
            }
        }
        if (!result_.sizes.empty()) {
            result_.sizes.back().is_exhausted = true;
        }
        return true;
    }

    /// False if the search has found what it wants.
    bool count(unsigned size, const std::vector<SyntaxTree>& batch,
               const std::vector<std::optional<Judgement>>& judgements) {
        for (std::size_t index = 0; index < batch.size(); ++index) {
            const Judgement& judgement = judgements[index].value();
            const auto add_to = [&](ProgramSearch::Group& group) {
                if (group.programs++ == 0) {
                    group.first = print_phrase(space_.syntax, batch[index]);
                }
            };
            if (!judgement.refusal.empty()) {
                result_.refusal = result_.refusal.empty() ? judgement.refusal : result_.refusal;
                add_to(result_.refused);
            }
            if (judgement.kind == Judgement::Kind::rejected) {
                continue;
            }
            for (const std::string& error : judgement.shared_errors) {
                add_to(result_.shared_errors[error]);
            }
            if (result_.sizes.empty() || result_.sizes.back().size != size) {
                result_.sizes.push_back({size});
            }
            ProgramSearch::Size& counts = result_.sizes.back();
            ++counts.programs;
            counts.undecided += judgement.kind == Judgement::Kind::undecided ? 1 : 0;
            if (judgement.kind != Judgement::Kind::differ) {
                continue;
            }
            ++counts.separating;
            for (const ProgramSearch::Pair& pair : judgement.pairs) {
                ++counts.separating_pairs[pair];
            }
            if (!options_.wants_all || !shrinker_.step(batch[index], judgement.differences, true)) {
                result_.programs.push_back({print_program(space_.syntax, batch[index]), size});
            }
            if (!options_.wants_all) {
                return false;
            }
        }
        return true;
    }

    /// Ends only with a find or at a limit.
    void sample(unsigned smallest) {
        Choices choices(options_.seed);
        for (unsigned drawn = 0;;) {
            std::vector<SyntaxTree> batch;
            for (const std::size_t wanted = next_batch_size(); batch.size() < wanted; ++drawn) {
                watchdog_.tick();
                if (std::optional<SyntaxTree> tree = space_.generate(smallest + drawn % sampled_sizes, choices)) {
                    batch.push_back(std::move(*tree));
                }
            }
            const std::vector<std::optional<Judgement>> judgements = judge_batch(batch);
            for (std::size_t index = 0; index < batch.size(); ++index) {
                const Judgement& judgement = judgements[index].value();
                result_.sampled += judgement.kind == Judgement::Kind::rejected ? 0 : 1;
                result_.undecided_samples += judgement.kind == Judgement::Kind::undecided ? 1 : 0;
                if (judgement.kind == Judgement::Kind::differ) {
                    result_.origin = ProgramSearch::Origin::sampled;
                    return shrinker_.shrink(std::move(batch[index]), judgement, result_);
                }
            }
        }
    }

    const ProgramSpace& space_;
    const Judge& judge_;
    const SearchOptions& options_;
    engine::Watchdog watchdog_;
    tbb::task_arena arena_;
    Shrinker shrinker_;
    std::size_t batch_size_ = 4;
    ProgramSearch result_;
};

}  // namespace

ProgramSearch search_programs(const ProgramSpace& space, const Judge& judge, const SearchOptions& options) {
    return ProgramSearcher(space, judge, options).run();
}

ProgramSearch shrink_program(const ProgramSpace& space, const SourceFile& program, const Judge& judge) {
    Shrinker shrinker(space, judge);
    SyntaxTree tree = shrinker.parse(program);
    ProgramSearch result{.sampled = 1, .origin = ProgramSearch::Origin::given};
    const Judgement judgement = judge(tree);
    result.undecided_samples = judgement.kind == Judgement::Kind::undecided ? 1 : 0;
    if (judgement.kind == Judgement::Kind::differ) {
        shrinker.shrink(std::move(tree), judgement, result);
    }
    return result;
}

}  // namespace graft::declared
