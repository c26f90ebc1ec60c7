#pragma once

#include <functional>
#include <map>
#include <string>

namespace graft {

/// The text of each file of a program, by its path within the program's folder.
using ProgramFiles = std::map<std::string, std::string>;

/// Shrinks a program whose syntax graft has only as a parser, by what its layout shows. It drops files, indented
/// blocks, the lines around a block, and words, and it lowers numbers. A change stays if `keeps` accepts it, which most
/// do not, since they leave no program. It ends when no change stays. If `keeps` throws, `files` is the last that it
/// accepted.
void shrink_texts(ProgramFiles& files, const std::function<bool(const ProgramFiles&)>& keeps);

}  // namespace graft
