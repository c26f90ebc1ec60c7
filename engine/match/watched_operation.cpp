#include "engine/match/watched_operation.hpp"

#include <future>
#include <thread>
#include <vector>

namespace graft::engine {
namespace {

/// From here on, one operation on numbers takes tens of milliseconds, and four times that with twice the digits.
constexpr std::size_t least_slow_length = 50'000;
constexpr std::chrono::milliseconds patience_between_checks{10};

std::size_t length_of(const Value& value) {
    if (const auto* number = std::get_if<BigNumber>(&value)) {
        return number->digits.size();
    }
    const auto* text = std::get_if<std::string>(&value);
    return text != nullptr ? text->size() : 0;
}

}  // namespace

std::optional<Value> evaluate_watched(Operator op, std::span<const Value> operands, Algebra algebra, Reals reals,
                                      Watchdog& watchdog) {
    std::size_t length = 0;
    for (const Value& operand : operands) {
        length += length_of(operand);
    }
    watchdog.tick_for(length);
    if (algebra != Algebra::big || length < least_slow_length) {
        return evaluate(op, operands, algebra, reals);
    }
    // The arithmetic cannot be interrupted. So it gets a thread, which a limit leaves to finish by itself.
    std::packaged_task task([op, algebra, reals, copies = std::vector(operands.begin(), operands.end())] {
        return evaluate(op, copies, algebra, reals);
    });
    std::future<std::optional<Value>> result = task.get_future();
    std::thread(std::move(task)).detach();
    while (result.wait_for(patience_between_checks) != std::future_status::ready) {
        watchdog.check();
    }
    return result.get();
}

}  // namespace graft::engine
