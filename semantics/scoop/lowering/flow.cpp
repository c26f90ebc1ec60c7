#include "semantics/scoop/lowering/flow.hpp"

namespace graft::eiffel {

Exits merged(Exits first, const Exits& second) {
    first.insert(first.end(), second.begin(), second.end());
    return first;
}

Node Flow::emit(const char* type, const Place& place, Fields fields) {
    const Node node = program_.add(type, fields);
    const std::string file = place.file->substr(place.file->rfind('/') + 1);
    program_.link(node, {{"place", file + ":" + std::to_string(place.line)}});
    jump(node);
    open_ = {{node, "next"}};
    return node;
}

Node Flow::yield(const char* type, const Place& place, Fields fields) {
    const Node result = program_.add("Variable");
    program_.link(emit(type, place, fields), {{"result", result}});
    return result;
}

Fork Flow::branch(const char* type, const Place& place, Fields fields) {
    const Node node = emit(type, place, fields);
    return {close(), {{node, "otherwise"}}};
}

void Flow::fail(Exits exits, const Place& place, const std::string& kind, const std::string& text) {
    Exits others = std::exchange(open_, std::move(exits));
    emit("Fail", place, {{"kind", kind}, {"text", text}});
    open_ = std::move(others);
}

void Flow::jump(Node instruction) {
    for (const auto& [source, label] : close()) {
        program_.link(source, {{label, instruction}});
    }
}

Exits Flow::follow(Fork fork) {
    open(fork.yes);
    return std::move(fork.no);
}

}  // namespace graft::eiffel
