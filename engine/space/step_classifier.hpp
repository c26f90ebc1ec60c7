#pragma once

#include <deque>
#include <map>

#include "engine/state_space.hpp"
#include "engine/step/state_renderer.hpp"

namespace graft::engine {

/// Numbers the kinds that the threads have found, in the order in which it is shown them.
class KindTable {
public:
    KindNumber number(KindRecord& record) {
        return record.number != KindRecord::unnumbered ? record.number : add(record);
    }
    [[nodiscard]] std::span<const StepKind> kinds() const { return kinds_; }

private:
    KindNumber add(KindRecord& record);

    std::vector<StepKind> kinds_;
    std::map<StepKind, KindNumber> numbers_;
};

/// Sorts one stepper's transitions and matches into kinds. Text is made only once for each kind.
class StepClassifier {
public:
    StepClassifier(Stepper& stepper, bool with_names);
    StepClassifier(const StepClassifier&) = delete;
    StepClassifier& operator=(const StepClassifier&) = delete;

    /// Call this after a state is loaded. It numbers the new nodes, and appends their names.
    void prepare(std::vector<std::string>& newcomers);
    /// Enough in place of `prepare` where the nodes are numbered already.
    void note_identities();
    /// It gives the start graph's nodes the same names in every state, if symmetry is off.
    [[nodiscard]] StateRenderer& renderer() { return renderer_; }
    void add_matches(std::vector<KindRecord*>& matches);
    KindRecord* kind_of(const Successor& successor) {
        const StepKind::Role role = successor.is_condition ? StepKind::Role::condition_loop : StepKind::Role::step;
        return with_names_ ? named(role, successor.action, *successor.first_event, successor.arguments)
                           : nameless(role, successor.action);
    }

private:
    using Named = std::map<std::vector<Word>, KindRecord*>;
    static constexpr unsigned recent_bits = 14;

    struct Watched {
        ActionId rule = 0;
        Address plan = 0;
        bool with_arguments = false;
    };
    struct Identity {
        TypeId type = 0;
        std::optional<std::int64_t> number;
    };

    KindRecord* nameless(StepKind::Role role, ActionId action) {
        KindRecord*& record = nameless_[3 * std::size_t{action} + static_cast<std::size_t>(role)];
        if (record == nullptr) [[unlikely]] {
            record = &records_.emplace_back(KindRecord{{.role = role, .action = program_.action_name(action)}});
        }
        return record;
    }
    KindRecord* named(StepKind::Role role, ActionId action, const Event& event, std::span<const Word> arguments);
    KindRecord* describe(StepKind::Role role, ActionId action, ActionId rule, std::span<const Word> variables,
                         std::span<const Word> arguments);
    void add_to_key(Word word);
    void spell_into_key(Word word);
    [[gnu::always_inline]] void push(Word word) {
        if (key_size_ == key_.size()) [[unlikely]] {
            key_.resize(2 * key_size_ + 1);
        }
        key_[key_size_++] = word;
        hash_ = scatter(hash_ + word);
    }
    [[nodiscard]] std::string name(NodeId node) const;
    [[nodiscard]] std::string name(TypeId type, std::int64_t identity) const;

    Stepper& stepper_;
    Workspace& workspace_;
    const Program& program_;
    StateRenderer renderer_;
    bool with_names_;
    NodeId named_permanent_;  ///< The nodes below it are the same in every state.
    std::vector<Watched> watched_;
    std::vector<Identity> identities_;  ///< Of the state's nodes that are not permanent, before any step deletes them.

    std::deque<KindRecord> records_;
    std::vector<KindRecord*> nameless_;
    Named named_;
    std::vector<const Named::value_type*> recent_;  ///< By hash. It spares nearly every look-up in `named_`.
    std::vector<Word> key_;
    std::size_t key_size_ = 0;
    std::uint64_t hash_ = 0;
    std::vector<Word> arguments_;
};

}  // namespace graft::engine
