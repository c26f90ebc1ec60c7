#include "engine/search/snapshot.hpp"

#include <tbb/enumerable_thread_specific.h>

#include "base/hash.hpp"
#include "engine/persist/saved_search.hpp"
#include "engine/search/packing.hpp"
#include "engine/space/machine_space.hpp"
#include "engine/step/execution.hpp"

namespace graft::engine {
namespace {

/// The keys of one block's states have about so many bytes.
constexpr std::size_t block_key_bytes = 1U << 17U;
constexpr std::size_t blocks_per_thread = 4;
constexpr unsigned most_processes = 1U << 24U;
constexpr std::uint64_t sampled_state = 1000;

/// Translates between a tally, which has numbers and keys, and its saved form, which has names and plain states.
class TotalsTranslator {
public:
    explicit TotalsTranslator(StateTranslator& states) : states_(states), program_(states.program()) {}

    SavedTotals saved(const Tally& total) {
        SavedTotals saved{.states_per_depth = total.states_per_depth,
                          .expanded = total.expanded,
                          .strays = total.strays,
                          .final_states = total.final_states,
                          .error_states = total.error_states,
                          .peaks = total.peaks,
                          .pump_path = saved_path(total.pump_path)};
        for (ActionId action = 0; action < total.per_action.size(); ++action) {
            saved.transitions[program_.action_name(action)] += total.per_action[action];
        }
        for (const ActionId action : total.endless_actions) {
            saved.endless_actions.insert(program_.action_name(action));
        }
        for (const ActionId action : total.unfinished_actions) {
            saved.unfinished_actions.insert(program_.action_name(action));
        }
        for (ErrorId id = 0; id < total.per_error.size(); ++id) {
            if (const Tally::Error& error = total.per_error[id]; error.states != 0) {
                saved.errors[program_.error_names[id]] = {error.states, error.messages, error.depth,
                                                          saved_path(error.path)};
            }
        }
        for (const auto& [text, outcome] : total.per_outcome) {
            saved.outcomes[text] = {outcome.states, {}, outcome.depth, saved_path(outcome.path)};
        }
        for (NodeId node = 0; node + 1 < total.peaks.size(); ++node) {
            saved.peaks[start_index(node)] = total.peaks[node];
        }
        return saved;
    }

    Tally tally(SavedTotals saved) {
        Tally total = Tally::blank(program_);
        total.states_per_depth = saved.states_per_depth;
        total.expanded = saved.expanded;
        total.strays = saved.strays;
        total.final_states = saved.final_states;
        total.error_states = saved.error_states;
        total.pump_path = keys_of(saved.pump_path);
        for (ActionId action = 0; action < total.per_action.size(); ++action) {
            total.per_action[action] = std::exchange(saved.transitions[program_.action_name(action)], 0);
            if (saved.endless_actions.erase(program_.action_name(action)) != 0) {
                total.endless_actions.insert(action);
            }
            if (saved.unfinished_actions.erase(program_.action_name(action)) != 0) {
                total.unfinished_actions.insert(action);
            }
        }
        for (const auto& [name, error] : saved.errors) {
            if (std::ranges::count(program_.error_names, name) == 0 || error.path.empty()) {
                refuse_saved_search();
            }
            total.per_error[program_.error_named(name)] = {
                .states = error.states, .messages = error.messages, .depth = error.depth, .path = keys_of(error.path)};
        }
        for (const auto& [text, outcome] : saved.outcomes) {
            if (outcome.path.empty()) {
                refuse_saved_search();
            }
            total.per_outcome[text] = {.states = outcome.states, .depth = outcome.depth, .path = keys_of(outcome.path)};
        }
        if (std::ranges::any_of(saved.transitions, [](const auto& unknown) { return unknown.second != 0; }) ||
            (saved.peaks.size() > 1 && saved.peaks.size() != program_.start.types.size() + 1)) {
            refuse_saved_search();
        }
        total.peaks = saved.peaks;
        for (NodeId node = 0; node + 1 < total.peaks.size(); ++node) {
            total.peaks[node] = saved.peaks[start_index(node)];
        }
        return total;
    }

    SavedPath saved_path(const std::vector<std::string>& keys) {
        SavedPath path;
        for (StateWriter writer(states_); const std::string& key : keys) {
            path.emplace_back(writer.write(key));
        }
        return path;
    }

    std::vector<std::string> keys_of(const SavedPath& path) {
        std::vector<std::string> keys;
        for (StateReader reader(states_); const std::string& state : path) {
            keys.emplace_back(states_.key(reader.read(state)));
        }
        return keys;
    }

private:
    [[nodiscard]] std::size_t start_index(NodeId node) const {
        return static_cast<std::size_t>(program_.layout.start_index[node]);
    }

    StateTranslator& states_;
    const Program& program_;
};

/// Blocks do not depend on each other, so all threads translate some at once.
class BlockTranslator {
public:
    BlockTranslator(const Program& program, LazyPool& pool)
        : pool_(pool), translators_([&program] { return std::make_unique<StateTranslator>(program); }) {}

    [[nodiscard]] std::size_t blocks_at_once() const { return blocks_per_thread * pool_.threads(); }

    /// In both directions, a block is its heading and then its records. Only the form of the states differs.
    void to_saved_states(std::span<std::string> blocks) {
        translate(blocks, [](StateTranslator& translator) {
            return [writer = StateWriter(translator)](std::string_view key) mutable { return writer.write(key); };
        });
    }
    void to_keys(std::span<std::string> blocks) {
        translate(blocks, [](StateTranslator& translator) {
            return [&translator, reader = StateReader(translator)](std::string_view state) mutable {
                return translator.key(reader.read(state));
            };
        });
    }

private:
    void translate(std::span<std::string> blocks, const auto& new_converter) {
        const auto work = [&](std::size_t index) {
            StateTranslator& translator = *translators_.local();
            translator.values().clear();
            auto convert = new_converter(translator);
            RecordReader in(blocks[index]);
            RecordWriter out;
            BlockHeading::read(in).write(out);
            while (!in.at_end()) {
                const auto [parent, state] = in.state();
                out.put_state(parent, convert(state));
            }
            blocks[index] = std::move(out.bytes());
        };
        if (blocks.size() > 1) {
            pool_.get().for_each(blocks.size(), work);
        } else if (!blocks.empty()) {
            work(0);
        }
    }

    LazyPool& pool_;
    tbb::enumerable_thread_specific<std::unique_ptr<StateTranslator>> translators_;
};

class Saver {
public:
    Saver(const Committer& committer, LazyPool& pool, const Archive::Sink& sink)
        : group_(committer.group()),
          store_(committer.store()),
          translator_(committer.space().machine().program(), pool),
          sink_(sink) {}

    /// Sends this process's next states, up to that number.
    void send_states(std::uint64_t depth, Stratum stratum, std::uint64_t end) {
        do {
            std::vector<std::string> blocks;
            while (sent_ < end && blocks.size() < translator_.blocks_at_once()) {
                RecordWriter block;
                BlockHeading{depth, stratum, group_.rank()}.write(block);
                for (; sent_ < end && block.bytes().size() < block_key_bytes; ++sent_) {
                    last_ = store_.next(last_);
                    block.put_state(last_.parent, store_.key(last_.state));
                }
                blocks.push_back(std::move(block.bytes()));
            }
            send(std::move(blocks));
        } while (std::ranges::count(all_gather(group_, sent_ < end), true) != 0);
    }

    void send_strays(std::uint64_t depth, const RecordWriter& strays) {
        RecordWriter heading;
        BlockHeading{depth, Stratum::strays, group_.rank()}.write(heading);
        send(std::vector(strays.bytes().empty() ? 0 : 1, heading.bytes() + strays.bytes()));
    }

private:
    void send(std::vector<std::string> blocks) {
        translator_.to_saved_states(blocks);
        blocks.resize(std::ranges::max(all_gather(group_, blocks.size())));
        for (const std::string& own : blocks) {
            for (const std::string& block : group_.gather(own)) {
                if (!block.empty()) {
                    sink_(block);
                }
            }
        }
    }

    const ProcessGroup& group_;
    const StateStore& store_;
    BlockTranslator translator_;
    const Archive::Sink& sink_;
    StateStore::Entry last_;
    std::uint64_t sent_ = 0;
};

/// Sees all saved states, and keeps those that this process owns.
class Loader {
public:
    Loader(Committer& committer, unsigned saved_processes)
        : group_(committer.group()),
          store_(committer.store()),
          committer_(committer),
          saved_(saved_processes),
          counts_(group_.size()) {}

    /// The block has keys in place of saved states.
    void load(std::string_view block) {
        RecordReader in(block);
        const auto [depth, stratum, process] = BlockHeading::read(in);
        if (stratum > Stratum::strays || process >= saved_.size() || (open_depth_ && stratum == Stratum::expanded) ||
            (has_strays_ && stratum != Stratum::strays)) {
            refuse_saved_search();
        }
        go_to(depth);
        has_strays_ = stratum == Stratum::strays;
        if (stratum != Stratum::expanded && !open_depth_) {
            open_depth_ = depth;
        }
        while (!in.at_end()) {
            load(in.state(), stratum, process);
        }
    }

    [[nodiscard]] std::uint64_t open_depth() const { return open_depth_.value_or(depth_); }

private:
    /// The states of one of the processes that saved.
    struct Part {
        std::uint64_t parents_begin = 0;
        std::uint64_t parents_end = 0;
        std::uint64_t end = 0;
        std::deque<StateId> new_ids;  ///< From `parents_begin` on, unless one process resumes what one saved.
    };

    [[nodiscard]] bool keeps_ids() const { return saved_.is_alone() && group_.is_alone(); }

    void go_to(std::uint64_t depth) {
        if (depth == depth_) {
            return;
        }
        if (depth != ++depth_) {
            refuse_saved_search();
        }
        for (auto& [process, part] : parts_) {
            part.new_ids.erase(part.new_ids.begin(),
                               part.new_ids.begin() + (keeps_ids() ? 0 : part.parents_end - part.parents_begin));
            part.parents_begin = std::exchange(part.parents_end, part.end);
        }
    }

    StateId new_id_of_parent(StateId parent) {
        if (depth_ == 0) {
            return no_parent;
        }
        const Part& part = parts_[saved_.owner_of(parent)];
        const std::uint64_t number = saved_.number_of(parent);
        if (number < part.parents_begin || number >= part.parents_end) {
            refuse_saved_search();
        }
        return keeps_ids() ? parent : part.new_ids[number - part.parents_begin];
    }

    void load(const RecordReader::State& state, Stratum stratum, std::uint64_t process) {
        Part& part = parts_[process];
        const StateId parent = new_id_of_parent(state.parent);
        const std::uint64_t hash = hash_bytes(state.key);
        const unsigned owner = group_.owner(hash);
        ++part.end;
        if (!keeps_ids()) {
            part.new_ids.push_back(group_.id(owner, counts_[owner]++));
        }
        if (owner != group_.rank()) {
            return;
        }
        if (store_.find(state.key, hash) == no_state) {
            committer_.restore(state.key, hash, parent, depth_, stratum == Stratum::expanded);
        } else if (stratum != Stratum::strays) {
            refuse_saved_search();
        }
    }

    const ProcessGroup& group_;
    const StateStore& store_;
    Committer& committer_;
    const Partitioning saved_;
    std::map<std::uint64_t, Part> parts_;
    std::vector<std::uint64_t> counts_;  ///< Per process of the group, its states so far.
    std::uint64_t depth_ = 0;
    std::optional<std::uint64_t> open_depth_;
    bool has_strays_ = false;
};

bool is_finished(const Tally& total) {
    return total.is_closed() && total.expanded != 0;
}

/// The keys on the way to one of the early states. All processes call it together.
std::vector<std::string> sample_path(const ProcessGroup& group, const StateStore& store) {
    const StateId own =
        store.size() == 0 ? no_parent : group.id(group.rank(), std::min(store.size() - 1, sampled_state));
    return group.path_to(std::ranges::max(all_gather(group, own)), store);
}

bool is_reduced(const StateSpace& space) {
    return typeid(space) != typeid(MachineSpace);
}

void require_path(const StateSpace& space, const std::vector<std::string>& keys) {
    try {
        if (!keys.empty()) {
            const std::vector<std::string> path = space.machine_path(keys);
            Execution(space.machine(), {}).follow(std::vector<std::string_view>(path.begin(), path.end()), false);
        }
    } catch (const InputError&) {
        refuse_saved_search();
    }
}

}  // namespace

void save_snapshot(Committer& committer, LazyPool& pool, const Archive::Sink& sink) {
    const StateSpace& space = committer.space();
    const ProcessGroup& group = committer.group();
    const Tally total = committer.total();
    const std::vector<std::string> sample = sample_path(group, committer.store());
    StateTranslator translator(space.machine().program());
    if (group.is_leader()) {
        TotalsTranslator totals(translator);
        SavedTotals saved = totals.saved(total);
        saved.processes = group.size();
        saved.is_reduced = is_reduced(space);
        saved.start_size = start_size_of(space.machine().program());
        saved.sample_path = totals.saved_path(sample);
        sink(packed(saved));
    }
    if (is_finished(total)) {
        return;
    }
    const Tally& own = committer.own_tally();
    const std::size_t depths = total.states_per_depth.size();
    Saver saver(committer, pool, sink);
    for (std::uint64_t depth = 0, end = 0; depth < depths; ++depth) {
        end += depth < own.states_per_depth.size() ? own.states_per_depth[depth] : 0;
        saver.send_states(depth, Stratum::expanded, std::min(end, own.expanded));
        saver.send_states(depth, Stratum::open, end);
    }
    saver.send_strays(depths - 1, committer.strays());
}

Resumption load_snapshot(Committer& committer, LazyPool& pool, Archive* archive) {
    const StateSpace& space = committer.space();
    const ProcessGroup& group = committer.group();
    const auto next_block = [&] {
        const bool reads = group.is_leader() && archive != nullptr && !committer.has_stopped();
        return group.broadcast(0, reads ? archive->read().value_or("") : "");
    };
    std::string block = next_block();
    if (block.empty()) {
        return {};
    }
    const auto saved = unpacked<SavedTotals>(block);
    if (saved.processes == 0 || saved.processes > most_processes ||
        saved.start_size != start_size_of(space.machine().program())) {
        refuse_saved_search();
    }
    if (saved.is_reduced != is_reduced(space)) {
        throw InputError({}, saved.is_reduced ? "the saved search was reduced, and this one is not; resume it with the "
                                                "command that saved it, and add no --without or --max-depth"
                                              : "the saved search was not reduced; resume it with --without reduction");
    }
    StateTranslator translator(space.machine().program());
    TotalsTranslator totals(translator);
    require_path(space, totals.keys_of(saved.sample_path));
    Tally total = totals.tally(saved);
    Resumption resumption{is_finished(total) ? Resumption::Kind::finished : Resumption::Kind::going_on, total.states()};

    Loader loader(committer, saved.processes);
    BlockTranslator block_translator(space.machine().program(), pool);
    for (std::vector<std::string> blocks; !block.empty(); blocks.clear()) {
        while (blocks.size() < block_translator.blocks_at_once() && !(block = next_block()).empty()) {
            blocks.push_back(block);
        }
        const auto load = [&] {
            block_translator.to_keys(blocks);
            std::ranges::for_each(blocks, [&](const std::string& keys) { loader.load(keys); });
        };
        if (const std::optional<StopReason> limit = committer.has_stopped() ? std::nullopt : until_stopped(load)) {
            committer.stop(*limit);
        }
    }
    resumption.depth = loader.open_depth();
    if (std::ranges::count(all_gather(group, committer.has_stopped()), true) != 0) {
        resumption.kind = Resumption::Kind::cut_short;
    }
    if (resumption.kind == Resumption::Kind::going_on) {
        // The states have been counted again where they are now.
        const Tally loaded = committer.total();
        if (loaded.expanded != total.expanded || loaded.states() < total.states()) {
            refuse_saved_search();
        }
        total.states_per_depth.clear();
        total.expanded = total.strays = 0;
    }
    committer.restore(group.is_leader() ? total : Tally{.peaks = total.peaks},
                      resumption.kind != Resumption::Kind::going_on);
    return resumption;
}

}  // namespace graft::engine

bool graft::is_reduced_search(std::string first_block) {
    return engine::unpacked<engine::SavedTotals>(std::move(first_block)).is_reduced;
}
