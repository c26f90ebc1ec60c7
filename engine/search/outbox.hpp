#pragma once

#include "engine/search/process_group.hpp"

namespace graft::engine {

/// The successors that a round finds for other processes, in the messages that its batches made.
class Outbox {
public:
    explicit Outbox(const ProcessGroup& group) : group_(group), outgoing_(group.size()) {}

    /// Takes a message for each process.
    void post(const std::vector<RecordWriter>& messages) {
        for (std::size_t process = 0; process < messages.size(); ++process) {
            if (!messages[process].bytes().empty()) {
                outgoing_[process].put_bytes(messages[process].bytes());
            }
        }
    }

    /// All processes call it together. Each gets its messages, which last until the next call.
    std::vector<std::string_view> deliver() {
        std::vector<std::string> bundles;
        for (RecordWriter& bundle : outgoing_) {
            bytes_sent_ += bundle.bytes().size();
            bundles.push_back(std::exchange(bundle.bytes(), {}));
        }
        arrived_ = group_.exchange(std::move(bundles));
        std::vector<std::string_view> messages;
        for (const std::string& bundle : arrived_) {
            for (RecordReader in(bundle); !in.at_end();) {
                messages.push_back(in.bytes());
            }
        }
        return messages;
    }

    [[nodiscard]] std::uint64_t bytes_sent() const { return bytes_sent_; }

private:
    const ProcessGroup& group_;
    std::vector<RecordWriter> outgoing_;
    std::vector<std::string> arrived_;
    std::uint64_t bytes_sent_ = 0;
};

}  // namespace graft::engine
