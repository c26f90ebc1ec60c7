#pragma once

namespace graft {

/// Marks work that does not look at the limits and has found nothing yet, such as reading and compiling. It does
/// nothing by itself. A program that may end its process can set `listener`, and watch the limits meanwhile.
class Unwatched {
public:
    /// Called with true when such work begins, and with false when it ends. Such work may nest.
    inline static void (*listener)(bool begins) = nullptr;

    Unwatched() { notify(true); }
    Unwatched(const Unwatched&) = delete;
    Unwatched& operator=(const Unwatched&) = delete;
    ~Unwatched() { notify(false); }

private:
    static void notify(bool begins) {
        if (listener != nullptr) {
            listener(begins);
        }
    }
};

}  // namespace graft
