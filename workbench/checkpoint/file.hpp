#pragma once

// The file of a checkpoint: the line `graft checkpoint 2`, then blocks. A block is its section and its size, its bytes,
// and an XXH3 hash of these three and the hash of the block before; numbers have 64 bits, the lowest byte first.
// An empty block ends the file. Version 1 differs only in what the blocks hold.

#include <cstdint>
#include <filesystem>
#include <istream>
#include <optional>
#include <ostream>
#include <string>
#include <string_view>

namespace graft {

/// Whether the file is empty or begins as a checkpoint does.
bool is_checkpoint_or_empty(const std::filesystem::path& file);

/// In hexadecimal, and the same in every release.
std::string stable_hash(std::string_view bytes);

struct CheckpointBlock {
    std::uint64_t section = 0;
    std::string bytes;
};

class CheckpointWriter {
public:
    explicit CheckpointWriter(std::ostream& out);

    void write(std::uint64_t section, std::string_view bytes);

private:
    std::ostream& out_;
    std::uint64_t checksum_ = 0;
};

/// Throws `InputError`, in the name of that file, unless the bytes are as they were written.
class CheckpointReader {
public:
    CheckpointReader(std::istream& in, std::string file);

    [[nodiscard]] int version() const { return version_; }
    /// Nothing after the last.
    std::optional<CheckpointBlock> read();

private:
    [[noreturn]] void refuse(const std::string& problem) const;
    void read_bytes(void* bytes, std::uint64_t size);

    std::istream& in_;
    std::string file_;
    int version_ = 0;
    std::uint64_t left_ = 0;
    std::uint64_t checksum_ = 0;
    bool has_ended_ = false;
};

}  // namespace graft
