#pragma once

namespace graft {

/// While one of these lives, `read_modules` answers a question that it has had before from memory, on any thread. It is
/// for work that loads many programs under the same modules, and takes those not to change meanwhile.
class ReadingMemo {
public:
    ReadingMemo();
    ReadingMemo(const ReadingMemo&) = delete;
    ReadingMemo& operator=(const ReadingMemo&) = delete;
    ~ReadingMemo();
};

}  // namespace graft
