#pragma once

#ifdef __SANITIZE_THREAD__
#include <sanitizer/tsan_interface.h>
#endif

namespace graft::engine {

/// Tells ThreadSanitizer, which cannot see into oneTBB's binary, of an order that oneTBB guarantees: a scope that is
/// ordered on a key comes after the earlier scopes on that key. It does nothing in other builds.
class OrderedOn {
public:
#ifdef __SANITIZE_THREAD__
    explicit OrderedOn(void* key) : key_(key) {
        __tsan_acquire(key);
    }
    ~OrderedOn() {
        __tsan_release(key_);
    }

private:
    void* key_;
#else
    explicit OrderedOn(void* /*key*/) {}
#endif
};

}  // namespace graft::engine
