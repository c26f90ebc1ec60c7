#pragma once

#include <cereal/archives/portable_binary.hpp>
#include <cereal/types/map.hpp>
#include <cereal/types/optional.hpp>
#include <cereal/types/set.hpp>
#include <cereal/types/string.hpp>
#include <cereal/types/vector.hpp>
#include <sstream>

#include "engine/search/process_group.hpp"

namespace graft::engine {

template <typename Value>
std::string packed(const Value& value) {
    std::ostringstream out;
    cereal::PortableBinaryOutputArchive{out}(value);
    return std::move(out).str();
}

template <typename Value>
Value unpacked(std::string bytes) {
    std::istringstream in(std::move(bytes));
    Value value{};
    try {
        cereal::PortableBinaryInputArchive{in}(value);
    } catch (const cereal::Exception&) {
        refuse_saved_search();
    }
    return value;
}

/// All processes call it together, and each gets the value of each.
template <typename Value>
std::vector<Value> all_gather(const ProcessGroup& group, const Value& own) {
    if (group.is_alone()) {
        return {own};
    }
    std::vector<Value> values;
    for (std::string& bytes : group.exchange(std::vector(group.size(), packed(own)))) {
        values.push_back(unpacked<Value>(std::move(bytes)));
    }
    return values;
}

}  // namespace graft::engine
