#include "semantics/pi/program.hpp"

#include <unordered_map>

namespace graft::pi {

Process Program::inlined(const Process& process, std::vector<std::string>& slots) const {
    Process result{process.restricted};
    std::vector<Part> pending(process.parts.rbegin(), process.parts.rend());
    while (!pending.empty()) {
        Part part = std::move(pending.back());
        pending.pop_back();
        if (terms[part.term].kind != Term::Kind::call) {
            result.parts.push_back(std::move(part));
            continue;
        }
        const Agent& agent = agents.at(terms[part.term].agent);
        std::unordered_map<Slot, Slot> actual;
        for (std::size_t index = 0; index < agent.parameters.size(); ++index) {
            actual[agent.parameters[index]] = part.arguments[index];
        }
        for (const Slot name : agent.body.restricted) {
            actual[name] = result.restricted.emplace_back(slots.size());
            slots.push_back(spellings[name]);
        }
        for (auto inner = agent.body.parts.rbegin(); inner != agent.body.parts.rend(); ++inner) {
            for (Slot& argument : pending.emplace_back(*inner).arguments) {
                argument = actual.at(argument);
            }
        }
    }
    return result;
}

}  // namespace graft::pi
