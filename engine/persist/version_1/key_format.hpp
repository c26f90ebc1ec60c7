#pragma once

// The keys that checkpoints of version 1 hold. This repeats how that release chose their fields, and so must not
// follow later changes to the engine's layout. It uses the program only for the grammar, the numbers of its names, and
// the control positions.

#include <map>

#include "engine/persist/migration.hpp"
#include "engine/persist/plain_state.hpp"

namespace graft::engine::version_1 {

/// The fields of a key, and what they depend on.
struct KeyFormat {
    /// The key numbered types and labels in the order of their first mention. The grammar's text does not keep that
    /// order within a rule, so `order` decides it.
    KeyFormat(const Program& program, const std::set<std::string>& without, const NameOrder& order);

    /// What the start graph and the rules do with a label.
    struct LabelUse {
        TypeSet sources;
        TypeSet targets;
        TypeSet changed_on;
        TypeSet dynamic_sources;
        bool leads_to_nodes = false;
        bool leads_elsewhere = false;
        bool only_loops = true;
        bool is_added_alone = false;
        bool is_erased_alone = false;
        bool is_bit = false;

        [[nodiscard]] bool only_nodes() const { return leads_to_nodes && !leads_elsewhere; }
    };
    /// Of a node of some type.
    struct NodeFields {
        std::vector<LabelId> bits;
        bool has_edges = false;
    };
    /// A single-valued edge of a flat graph.
    struct CellField {
        NodeId node = 0;
        LabelId label = 0;
        Word origin = 0;
        bool is_signed = false;
        bool is_optional = false;
        unsigned width = 0;
    };

    NameOrder names;  ///< In the order of the key.
    /// Runs of labels that one rule mentions first, and that keys spell out. They are places in `names`.
    std::vector<std::vector<std::size_t>> guessed_runs;
    std::vector<LabelUse> uses;
    std::vector<NodeId> nodes;  ///< The start nodes' indices, those of the permanent nodes first.
    NodeId permanent = 0;
    std::vector<NodeId> changing_nodes;        ///< By index.
    std::vector<NodeFields> permanent_fields;  ///< Per type,
    std::vector<NodeFields> mobile_fields;     ///< and again.
    std::vector<TypeId> mobile_types;
    std::vector<LabelId> coded_labels;
    bool is_flat = false;
    std::vector<CellField> cells;
    PlainState start_facts;  ///< Those that a key spells out, as removed.

private:
    void add_use(const Level& level, const Rule& rule);
    void choose_bits();
    void split(const std::vector<bool>& is_permanent);
    void apply_symmetry(std::vector<bool> is_permanent, bool lists_group);
    void choose_node_fields();
    void choose_cells();
    [[nodiscard]] std::optional<CellField> cell_for(LabelId label, TypeId type) const;

    const Program& program_;
    std::vector<TypeId> types_;    ///< In the order of the key,
    std::vector<LabelId> labels_;  ///< as these are.
    std::vector<LabelId> bit_labels_;
    TypeSet created_;
    TypeSet removed_;
    bool merges_ = false;
    std::vector<SourcedEdge> static_edges_;
    std::vector<SourcedEdge> dynamic_edges_;
    std::vector<std::vector<NodeId>> group_;  ///< The symmetries of the static part by index, if they were listed.
};

/// A key refers to a string, a real or a large integer by its place in a table that the checkpoint does not have.
constexpr Word constant_at(std::uint64_t place) {
    return make_word(Tag::special, 16 + place);
}
constexpr bool is_unknown_constant(Word word) {
    return word >= constant_at(0);
}

/// All the facts that the key spells out, in no order. Throws `InputError` if it does not have this format.
PlainState read_key(std::string_view key, const KeyFormat& format, unsigned constant_bits, StateTranslator& translator);

}  // namespace graft::engine::version_1
