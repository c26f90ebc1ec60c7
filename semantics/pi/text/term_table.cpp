#include <unordered_map>
#include <unordered_set>

#include "semantics/pi/text/process_reader.hpp"

namespace graft::pi {
namespace {

/// A term, flattened: where its slots are, and numbers that say all else about it.
struct Outline {
    explicit Outline(Term& term) {
        shape = {static_cast<std::size_t>(term.kind), term.branches.size()};
        add(term.body);
        for (Branch& branch : term.branches) {
            shape.insert(shape.end(), {static_cast<std::size_t>(branch.kind), branch.tests.size()});
            for (NameTest& test : branch.tests) {
                shape.push_back(test.is_match ? 1 : 0);
                slots.insert(slots.end(), {&test.left, &test.right});
            }
            if (branch.kind != Branch::Kind::tau) {
                slots.insert(slots.end(), {&branch.channel, &branch.object});
            }
            if (branch.kind == Branch::Kind::input) {
                bound.insert(branch.object);
            }
            add(branch.then);
        }
    }

    void add(Process& process) {
        shape.insert(shape.end(), {process.restricted.size(), process.parts.size()});
        for (Slot& slot : process.restricted) {
            bound.insert(slot);
            slots.push_back(&slot);
        }
        for (Part& part : process.parts) {
            shape.push_back(part.term);
            for (Slot& slot : part.arguments) {
                slots.push_back(&slot);
            }
        }
    }

    std::vector<std::size_t> shape;
    std::vector<Slot*> slots;
    std::unordered_set<Slot> bound;
};

}  // namespace

Part TermTable::close(Term term) {
    Outline outline(term);
    Part part;
    std::unordered_map<Slot, Slot> local;
    for (const bool is_bound : {false, true}) {
        for (const Slot* slot : outline.slots) {
            if (outline.bound.contains(*slot) == is_bound && local.emplace(*slot, local.size()).second) {
                term.spellings.push_back(program_.spellings[*slot]);
                if (!is_bound) {
                    part.arguments.push_back(*slot);
                }
            }
        }
    }
    for (Slot* slot : outline.slots) {
        *slot = local.at(*slot);
        outline.shape.push_back(*slot);
    }
    size_ += outline.slots.size() + 1;
    term.arity = part.arguments.size();
    part.term = intern(std::move(term), std::move(outline.shape));
    return part;
}

Part TermTable::call(std::string agent, std::vector<Slot> arguments, const Place& place) {
    size_ += arguments.size() + 1;
    const TermId term =
        intern({.kind = Term::Kind::call, .agent = std::move(agent), .arity = arguments.size(), .place = place}, {});
    return {term, std::move(arguments)};
}

TermId TermTable::intern(Term term, std::vector<std::size_t> shape) {
    const auto [place, is_new] = known_.try_emplace({term.agent, std::move(shape)}, program_.terms.size());
    if (is_new) {
        program_.terms.push_back(std::move(term));
    }
    return place->second;
}

}  // namespace graft::pi
