#pragma once

#include <map>
#include <string>
#include <vector>

#include "semantics/pi/program.hpp"

namespace graft::pi {

/// Enters terms into a program, each once.
class TermTable {
public:
    explicit TermTable(Program& program) : program_(program) {}

    /// Closes a sum or a replication whose slots are still the program's.
    Part close(Term term);
    Part call(std::string agent, std::vector<Slot> arguments, const Place& place);

    /// How many times a name has been used or handed on.
    [[nodiscard]] std::size_t size() const { return size_; }

private:
    TermId intern(Term term, std::vector<std::size_t> shape);

    Program& program_;
    std::map<std::pair<std::string, std::vector<std::size_t>>, TermId> known_;
    std::size_t size_ = 0;
};

}  // namespace graft::pi
