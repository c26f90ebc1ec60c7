#include "semantics/scoop/lowering/flow.hpp"

namespace graft::eiffel {

Exits merged(Exits first, const Exits& second) {
    first.insert(first.end(), second.begin(), second.end());
    return first;
}

Node Flow::add(const char* type, const Place& place, Fields fields) {
    const Node node = program_.add(type, fields);
    program_.link(node, {{"place", short_place(place)}});
    if (rescue_) {
        program_.link(node, {{"rescue", *rescue_}});
    }
    return node;
}

Node Flow::emit(const char* type, const Place& place, Fields fields) {
    const Node node = add(type, place, fields);
    jump(node);
    open_ = {{node, "next"}};
    unlinked_.insert(open_.front());
    return node;
}

Node Flow::yield(const char* type, const Place& place, Fields fields) {
    const Node result = program_.add("Variable");
    program_.link(emit(type, place, fields), {{"result", result}});
    return result;
}

Fork Flow::branch(const char* type, const Place& place, Fields fields) {
    const Node node = emit(type, place, fields);
    return {close(), {*unlinked_.emplace(node, "otherwise").first}};
}

void Flow::fail(Exits exits, const Place& place, const Failure& failure, const std::string& text) {
    Exits others = std::exchange(open_, std::move(exits));
    jump(add("Fail", place, {{"kind", std::string(failure.kind)}, {"text", text}, {"code", failure.code}}));
    open_ = std::move(others);
}

void Flow::stop(Exits exits, const Place& place, const std::string& construct) {
    Exits others = std::exchange(open_, std::move(exits));
    if (!open_.empty()) {
        jump(add("Unsupported", place, {{"text", construct}}));
    }
    open_ = std::move(others);
}

Exits Flow::abandon(Node first) {
    return merged(close(), {unlinked_.lower_bound({first, nullptr}), unlinked_.end()});
}

void Flow::jump(Node instruction) {
    for (const Exit& exit : close()) {
        program_.link(exit.first, {{exit.second, instruction}});
        unlinked_.erase(exit);
    }
}

Exits Flow::follow(Fork fork) {
    open(fork.yes);
    return std::move(fork.no);
}

}  // namespace graft::eiffel
