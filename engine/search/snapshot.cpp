#include "engine/search/snapshot.hpp"

#include "base/hash.hpp"
#include "engine/search/packing.hpp"

namespace graft::engine {
namespace {

constexpr std::size_t block_bytes = 1U << 20U;
constexpr unsigned most_processes = 1U << 24U;

struct Heading {
    std::uint32_t processes = 1;
    Tally total;

    void serialize(auto& archive) { archive(processes, total); }
};

/// What a block of states holds, in their order within a depth.
enum class Stratum : std::uint8_t { expanded, open, strays };

class Saver {
public:
    Saver(const ProcessGroup& group, const StateStore& store, const Archive::Sink& sink)
        : group_(group), store_(store), sink_(sink) {}

    /// Sends this process's next states, up to that number.
    void send_states(std::uint64_t depth, Stratum stratum, std::uint64_t end) {
        do {
            start_block(depth, stratum);
            const std::uint64_t first = sent_;
            for (; sent_ < end && block_.bytes().size() < block_bytes; ++sent_) {
                last_ = store_.next(last_);
                block_.put_state(last_.parent, store_.key(last_.state));
            }
            send_block(sent_ != first);
        } while (std::ranges::count(all_gather(group_, sent_ < end), true) != 0);
    }

    void send_strays(std::uint64_t depth, const RecordWriter& strays) {
        start_block(depth, Stratum::strays);
        block_.bytes() += strays.bytes();
        send_block(!strays.bytes().empty());
    }

private:
    void start_block(std::uint64_t depth, Stratum stratum) {
        block_.clear();
        block_.put_number(depth);
        block_.put_number(static_cast<std::uint64_t>(stratum));
        block_.put_number(group_.rank());
    }

    void send_block(bool has_states) {
        for (const std::string& block : group_.gather(has_states ? block_.bytes() : "")) {
            if (!block.empty()) {
                sink_(block);
            }
        }
    }

    const ProcessGroup& group_;
    const StateStore& store_;
    const Archive::Sink& sink_;
    RecordWriter block_;
    StateStore::Entry last_;
    std::uint64_t sent_ = 0;
};

/// Sees all saved states, and keeps those that this process owns.
class Loader {
public:
    Loader(const ProcessGroup& group, const StateStore& store, Committer& committer, unsigned saved_processes)
        : group_(group), store_(store), committer_(committer), saved_(saved_processes), counts_(group.size()) {}

    void load(std::string_view block) {
        RecordReader in(block);
        const std::uint64_t depth = in.number();
        const std::uint64_t kind = in.number();
        const std::uint64_t process = in.number();
        const auto stratum = static_cast<Stratum>(kind);
        if (kind > static_cast<std::uint64_t>(Stratum::strays) || process >= saved_.size() ||
            (open_depth_ && stratum == Stratum::expanded) || (has_strays_ && stratum != Stratum::strays)) {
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
        std::deque<StateId> new_ids;  ///< From `parents_begin` on, if the number of processes has changed.
    };

    [[nodiscard]] bool keeps_ids() const { return saved_.size() == group_.size(); }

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
        } else if (owner != process) {
            refuse_saved_search();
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

void check(const Heading& heading, const Tally& blank) {
    const Tally& total = heading.total;
    if (heading.processes == 0 || heading.processes > most_processes ||
        total.per_action.size() != blank.per_action.size() || total.per_error.size() != blank.per_error.size() ||
        std::ranges::any_of(total.per_error,
                            [](const Tally::Error& error) { return error.states != 0 && error.path.empty(); })) {
        refuse_saved_search();
    }
}

}  // namespace

void save_snapshot(const ProcessGroup& group, const StateStore& store, Committer& committer,
                   const Archive::Sink& sink) {
    const Heading heading{group.size(), committer.total()};
    if (group.is_leader()) {
        sink(packed(heading));
    }
    if (is_finished(heading.total)) {
        return;
    }
    const Tally& own = committer.own_tally();
    const std::size_t depths = heading.total.states_per_depth.size();
    Saver saver(group, store, sink);
    for (std::uint64_t depth = 0, end = 0; depth < depths; ++depth) {
        end += depth < own.states_per_depth.size() ? own.states_per_depth[depth] : 0;
        saver.send_states(depth, Stratum::expanded, std::min(end, own.expanded));
        saver.send_states(depth, Stratum::open, end);
    }
    saver.send_strays(depths - 1, committer.strays());
}

Resumption load_snapshot(const ProcessGroup& group, const StateStore& store, Committer& committer, Archive* archive) {
    const auto next_block = [&] {
        const bool reads = group.is_leader() && archive != nullptr && !committer.has_stopped();
        return group.broadcast(0, reads ? archive->read().value_or("") : "");
    };
    std::string block = next_block();
    if (block.empty()) {
        return {};
    }
    auto heading = unpacked<Heading>(std::move(block));
    check(heading, committer.own_tally());
    Tally& total = heading.total;
    Resumption resumption{is_finished(total) ? Resumption::Kind::finished : Resumption::Kind::going_on, total.states()};

    Loader loader(group, store, committer, heading.processes);
    while (!(block = next_block()).empty()) {
        if (committer.has_stopped()) {
            continue;
        }
        if (const std::optional<StopReason> limit = until_stopped([&] { loader.load(block); })) {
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
