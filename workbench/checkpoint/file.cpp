#include "workbench/checkpoint/file.hpp"

#define XXH_INLINE_ALL
#include <fmt/core.h>
#include <xxhash.h>

#include <boost/endian/arithmetic.hpp>
#include <fstream>

#include "base/diagnostics.hpp"

namespace graft {
namespace {

constexpr std::string_view checkpoint_signature = "graft checkpoint ";
constexpr std::string_view checkpoint_version = "2\n";

using StoredNumber = boost::endian::little_uint64_t;

struct BlockHead {
    StoredNumber section;
    StoredNumber size;
};

std::uint64_t checksum_of(const BlockHead& head, std::string_view bytes, std::uint64_t before) {
    return XXH3_64bits_withSeed(bytes.data(), bytes.size(), XXH3_64bits_withSeed(&head, sizeof head, before));
}

}  // namespace

bool is_checkpoint_or_empty(const std::filesystem::path& file) {
    std::string start(checkpoint_signature.size(), '\0');
    std::ifstream in(file, std::ios::binary);
    return std::filesystem::is_regular_file(std::filesystem::symlink_status(file)) && in.is_open() &&
           (in.read(start.data(), std::ssize(start)).gcount() == 0 || start == checkpoint_signature);
}

std::string stable_hash(std::string_view bytes) {
    return fmt::format("{:016x}", XXH3_64bits(bytes.data(), bytes.size()));
}

CheckpointWriter::CheckpointWriter(std::ostream& out) : out_(out) {
    out_ << checkpoint_signature << checkpoint_version;
}

void CheckpointWriter::write(std::uint64_t section, std::string_view bytes) {
    const BlockHead head{section, bytes.size()};
    const StoredNumber checksum = checksum_ = checksum_of(head, bytes, checksum_);
    out_.write(reinterpret_cast<const char*>(&head), sizeof head) << bytes;
    out_.write(reinterpret_cast<const char*>(&checksum), sizeof checksum);
}

CheckpointReader::CheckpointReader(std::istream& in, std::string file) : in_(in), file_(std::move(file)) {
    left_ = static_cast<std::uint64_t>(std::max<std::streamoff>(in_.seekg(0, std::ios::end).tellg(), 0));
    in_.seekg(0);
    std::string line(std::min<std::uint64_t>(checkpoint_signature.size() + checkpoint_version.size(), left_), '\0');
    read_bytes(line.data(), line.size());
    if (!line.starts_with(checkpoint_signature)) {
        refuse("this is not a checkpoint of graft");
    }
    version_ = line.ends_with(checkpoint_version) ? 2 : 1;
    if (version_ == 1 && !line.ends_with("1\n")) {
        refuse("this checkpoint is damaged, or from a later version of graft");
    }
}

std::optional<CheckpointBlock> CheckpointReader::read() {
    if (has_ended_) {
        return {};
    }
    BlockHead head{};
    read_bytes(&head, sizeof head);
    CheckpointBlock block{head.section, std::string(std::min<std::uint64_t>(head.size, left_), '\0')};
    read_bytes(block.bytes.data(), head.size);
    StoredNumber checksum{};
    read_bytes(&checksum, sizeof checksum);
    checksum_ = checksum_of(head, block.bytes, checksum_);
    has_ended_ = block.bytes.empty();
    if (checksum != checksum_ || (has_ended_ && left_ != 0)) {
        refuse("this checkpoint is damaged: its checksum is wrong");
    }
    return has_ended_ ? std::nullopt : std::optional(std::move(block));
}

void CheckpointReader::refuse(const std::string& problem) const {
    throw InputError({{.file = file_, .message = problem}});
}

void CheckpointReader::read_bytes(void* bytes, std::uint64_t size) {
    if (size > left_ || (size != 0 && !in_.read(static_cast<char*>(bytes), static_cast<std::streamsize>(size)))) {
        refuse("this checkpoint is damaged: it ends too soon");
    }
    left_ -= size;
}

}  // namespace graft
