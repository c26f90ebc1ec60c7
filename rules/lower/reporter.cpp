#include "rules/lower/reporter.hpp"

namespace graft::lower {
namespace {

struct Abandoned : std::exception {};

}  // namespace

bool Reporter::attempt(const std::function<void()>& work) {
    try {
        work();
        return true;
    } catch (const Abandoned&) {
        return false;
    }
}

void Reporter::error(const Place& place, std::string message) {
    ++failures_;
    diagnostics_.error(place, std::move(message));
}

void Reporter::warn(const Place& place, const std::string& message) {
    warnings_.insert(*place.file + ":" + std::to_string(place.line) + ":" + std::to_string(place.column) + ": " +
                     message);
}

void Reporter::fail(const Place& place, std::string message) {
    error(place, std::move(message));
    throw Abandoned();
}

void Reporter::abandon() {
    ++failures_;
    throw Abandoned();
}

void Reporter::unknown(const Place& place, const std::string& message, const std::string& name,
                       const std::function<std::vector<std::string>()>& candidates, const std::string& advice) {
    if (unparsed_names_.contains(name)) {
        abandon();
    }
    const std::string suggestion = did_you_mean(name, candidates());
    fail(place, message + (suggestion.empty() ? advice : suggestion));
}

}  // namespace graft::lower
