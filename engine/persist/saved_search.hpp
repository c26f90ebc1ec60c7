#pragma once

// What a checkpoint holds of one search. Users keep these files, so a change here is a new version of their format.
//
// The first block is a `SavedTotals`. Unless the search is finished, blocks of states follow, depth by depth. Each has
// a `BlockHeading`, and then a record for each state (see records.hpp).
//
// A state is written as the facts in which it differs from the one before it in its block or path. A fact is
// spelt out, with names and values in full, when it first occurs there, and is then known by its number.

#include <cereal/types/map.hpp>
#include <map>
#include <set>
#include <unordered_map>

#include "engine/persist/plain_state.hpp"
#include "engine/search/records.hpp"

namespace graft::engine {

/// The states of a run.
using SavedPath = std::vector<std::string>;

struct SavedTotals {
    struct Error {
        std::uint64_t states = 0;
        std::set<std::string> messages;
        std::uint64_t depth = 0;
        SavedPath path;

        void serialize(auto& archive) { archive(states, messages, depth, path); }
    };

    std::uint32_t processes = 1;
    bool is_reduced = false;
    std::uint64_t start_size = 0;  ///< The number of nodes and edges in the start graph.
    std::vector<std::uint64_t> states_per_depth;
    std::uint64_t expanded = 0;
    std::uint64_t strays = 0;
    std::uint64_t final_states = 0;
    std::uint64_t error_states = 0;
    std::map<std::string, std::uint64_t> transitions;  ///< By action.
    std::map<std::string, Error> errors;
    std::set<std::string> endless_actions;
    std::set<std::string> unfinished_actions;
    /// The gauge's highest values: one for each start node if those are told apart, and a last one for all others.
    std::vector<std::int64_t> peaks;
    SavedPath pump_path;
    SavedPath sample_path;  ///< A reader that cannot follow it does not mean the same by the states.
    std::map<std::string, Error> outcomes;

    void serialize(auto& archive) {
        archive(processes, is_reduced, start_size, states_per_depth, expanded, strays, final_states, error_states,
                transitions, errors, endless_actions, unfinished_actions, peaks, pump_path, sample_path, outcomes);
    }
};

inline std::uint64_t start_size_of(const Program& program) {
    return program.start.types.size() + program.start.edges.size();
}

/// What a block of states holds, in their order within a depth.
enum class Stratum : std::uint8_t { expanded, open, strays };

struct BlockHeading {
    std::uint64_t depth = 0;
    Stratum stratum = Stratum::expanded;
    std::uint64_t process = 0;

    static BlockHeading read(RecordReader& in) { return {in.number(), static_cast<Stratum>(in.number()), in.number()}; }
    void write(RecordWriter& out) const {
        out.put_number(depth);
        out.put_number(static_cast<std::uint64_t>(stratum));
        out.put_number(process);
    }
};

/// Writes the states of one block or path.
class StateWriter {
public:
    explicit StateWriter(StateTranslator& translator) : translator_(translator) {}

    /// The bytes last until the next call. One writer gets either keys or plain states.
    std::string_view write(std::string_view key) {
        return write_changes(translator_.changes_to(key, std::exchange(is_first_, false)));
    }
    std::string_view write(const PlainState& state);

private:
    struct FactHash {
        std::size_t operator()(const Fact& fact) const {
            return scatter(scatter(fact.target) + (Word{fact.node} << 32U | fact.label));
        }
    };

    std::string_view write_changes(const PlainState& changes);
    void define(const Fact& fact);
    void put_name(const std::string& name);
    void put_target(Word target);

    StateTranslator& translator_;
    RecordWriter out_;
    bool is_first_ = true;
    PlainState previous_;
    PlainState changes_;
    std::unordered_map<Fact, std::uint32_t, FactHash> numbers_;
    std::map<std::string, std::uint32_t> names_;
};

/// Reads states in the order in which they were written. Throws `InputError` if they do not fit the program.
class StateReader {
public:
    explicit StateReader(StateTranslator& translator) : translator_(translator) {}

    /// The state lasts until the next call.
    const PlainState& read(std::string_view bytes);

private:
    Fact definition(RecordReader& in);
    const std::string& name(RecordReader& in);
    Word target(RecordReader& in);

    StateTranslator& translator_;
    PlainState state_;
    PlainState previous_;
    PlainState changes_;
    std::vector<Fact> facts_;
    std::vector<std::string> names_;
};

}  // namespace graft::engine
