#pragma once

#include "engine/search/team.hpp"

namespace graft::engine {

/// The successors that a round finds for other processes, in the parcels that its batches made.
class Mail {
public:
    explicit Mail(const Team& team) : team_(team), sacks_(team.size()) {}

    /// Takes a parcel for each process.
    void post(const std::vector<RecordWriter>& parcels) {
        for (std::size_t process = 0; process < parcels.size(); ++process) {
            if (!parcels[process].bytes().empty()) {
                sacks_[process].put_bytes(parcels[process].bytes());
            }
        }
    }

    /// All processes call it together. Each gets its parcels, which last until the next call.
    std::vector<std::string_view> deliver() {
        std::vector<std::string> messages;
        for (RecordWriter& sack : sacks_) {
            bytes_sent_ += sack.bytes().size();
            messages.push_back(std::exchange(sack.bytes(), {}));
        }
        arrived_ = team_.exchange(std::move(messages));
        std::vector<std::string_view> parcels;
        for (const std::string& sack : arrived_) {
            for (RecordReader in(sack); !in.at_end();) {
                parcels.push_back(in.bytes());
            }
        }
        return parcels;
    }

    [[nodiscard]] std::uint64_t bytes_sent() const { return bytes_sent_; }

private:
    const Team& team_;
    std::vector<RecordWriter> sacks_;
    std::vector<std::string> arrived_;
    std::uint64_t bytes_sent_ = 0;
};

}  // namespace graft::engine
