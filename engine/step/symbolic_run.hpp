// Runs rules on the working graph, and writes down all that the run depends on.
//
// The run is concolic (Godefroid, Klarlund and Sen, DART). When a rule first reads a number or a string, a symbol takes
// its place in the graph. Rules copy symbols like any other word. An operation on a symbol gives a new one, and a
// comparison gives its true result and becomes a condition of the run. So the run holds for all values that meet the
// same conditions.
//
// Some operations need the value itself, as a look-up in a table does. The run is then spoilt, and must be repeated.
// The inputs that the value came from get no symbols in the repetition.
#pragma once

#include <unordered_map>
#include <unordered_set>

#include "engine/step/local_view.hpp"
#include "engine/step/workspace.hpp"

namespace graft::engine {

/// An operation on values, at least one of which is a symbol.
struct Computation {
    enum class Kind : std::uint8_t { operation, same_word, own_value };

    Kind kind = Kind::operation;
    Operator op = Operator::add;
    std::uint8_t arity = 0;
    std::array<Word, 3> operands{};

    auto operator<=>(const Computation&) const = default;
};

inline Word place_of(Read read) {
    return Word{read.node} << 32U | Word{read.label} << 8U | static_cast<Word>(read.part);
}

/// The scans that a plan starts with, where they go through nodes that are not permanent.
struct FirstScans {
    FirstScans(const Program& program, Address plan);

    std::vector<const Op*> ops;
    TypeSet types;
};

class SymbolicRun {
public:
    /// `view` decides which values become symbols.
    SymbolicRun(Workspace& workspace, const LocalView& view);

    struct Symbol {
        enum class Origin : std::uint8_t { attribute, variable, computation };

        Origin origin = Origin::attribute;
        Word value = nothing;
        Read read;  ///< Of an attribute. For a control variable, `node` is its place in the stack.
        Computation computation;
    };
    /// One thing that the run depends on.
    struct Fact {
        enum class Kind : std::uint8_t { read, symbol, assumption };

        Kind kind = Kind::read;
        Read read;
        std::uint32_t index = 0;  ///< Of the symbol, or the caller's number for its assumption.
    };

    /// Puts symbols into the control state. A repetition avoids the inputs that have spoilt the runs before it.
    void begin(ControlState& control, unsigned repetition);
    /// Leaves the graph and the tools as `begin` found them. The facts and symbols stay.
    void end();

    /// Pushes the events of the position. Its `scans`, if given, see only `candidate`, which may be `nothing`. False
    /// if the search has met something that facts cannot express.
    [[nodiscard]] bool match(const ControlState& position, Matcher::Wishes wishes, const FirstScans* scans,
                             Word candidate);
    /// False likewise. The caller must then undo the step.
    [[nodiscard]] bool apply(const Event& event, const ControlState& source, ControlState& target);

    [[nodiscard]] bool is_spoilt() const { return is_spoilt_; }
    [[nodiscard]] WorkGraph::Mark start() const { return start_; }
    [[nodiscard]] bool is_created(NodeId node) const { return node >= first_created_; }
    [[nodiscard]] NodeId first_created() const { return first_created_; }
    [[nodiscard]] std::span<const Symbol> symbols() const { return symbols_; }
    /// Whether the run has used the value at this place itself, and no symbol for it.
    [[nodiscard]] bool is_concrete(Read read) const;
    [[nodiscard]] bool is_concrete_variable(std::size_t index) const;

    /// In order, with repetitions, and without the reads of created nodes. The caller may take facts away.
    std::vector<Fact> facts;

private:
    std::optional<bool> intercept(const Op& op);
    bool scan_candidate(const Op& op);
    std::optional<bool> has_edge(const Op& op);
    /// Logs a read that can do with symbols, and that the matcher is about to log too.
    void note_symbolic_read(NodeId node, LabelId label);
    /// Takes over what the matcher has logged. Unless it can do with symbols, it needs the values.
    void collect_reads(bool needs_values);
    void introduce_symbol(Read read);
    void require_value(Word word);
    void erase_equal_edges(const Event& event);

    Word compute(Operator op, std::span<const Word> operands);
    bool are_same(Word left, Word right);
    Word add_symbol(const Symbol& symbol, bool is_fact);
    [[nodiscard]] Word value_of(Word word) const { return is_symbol(word) ? symbols_[symbol_in(word)].value : word; }

    Workspace& workspace_;
    WorkGraph& graph_;
    const LocalView& view_;
    ReadLog log_;
    std::size_t repeated_reads_ = 0;  ///< So many at the start of `log_` are among the facts already.
    std::vector<Symbol> symbols_;
    /// Per attribute that the run has met: whether it got a symbol.
    std::unordered_map<Word, bool> has_symbol_;
    std::unordered_set<Word> concrete_inputs_;
    bool is_all_concrete_ = false;
    bool is_spoilt_ = false;

    const FirstScans* scans_ = nullptr;
    Word candidate_ = nothing;

    WorkGraph::Mark start_ = 0;
    EventStack::Mark events_;
    NodeId first_created_ = 0;
    std::optional<Matcher::Failure> earlier_failure_;
    ReadLog* earlier_log_ = nullptr;
};

}  // namespace graft::engine
