#pragma once

#include <filesystem>
#include <memory>
#include <string>

#include "analysis/lts/lts.hpp"
#include "report/state_space.hpp"
#include "workbench/output/outputs.hpp"

/// Files whose extension picks their format.
namespace graft {

/// Throws `InputError` unless the extension is among `extensions`, which are separated by blanks.
void require_format(const std::filesystem::path& file, const std::string& extensions);

inline constexpr const char* graph_formats = ".gst .gxl .dot .svg";
inline constexpr const char* state_space_formats = ".gxl .aut .dot";
/// The label of the loop on a state that a stopped search did not expand.
inline constexpr const char* open_mark = "$open";

/// Throws `InputError` if these labels of a `.aut` file mark open states.
void require_whole_state_space(const std::filesystem::path& file, const std::vector<std::string>& labels);

/// The pattern with each `#` of its file name replaced.
std::filesystem::path instantiate(const std::filesystem::path& pattern, const std::string& filling);

bool is_picture_file(const std::filesystem::path& file);
/// What `file` is to hold.
std::string picture_text(const Outputs& outputs, const std::filesystem::path& file, const std::string& dot);
std::string graph_file_text(const Outputs& outputs, const std::filesystem::path& file, const HostGraph& graph);
void write_picture(Outputs& outputs, const std::filesystem::path& file, const std::string& dot);
void write_graph(Outputs& outputs, const std::filesystem::path& file, const HostGraph& graph);
/// As `.aut`, `.dot` or `.gxl`, from state 0 onwards.
void write_lts(Outputs& outputs, const std::filesystem::path& file, const Lts& lts, const Limits& limits = {});

class StateSpaceFile {
public:
    StateSpaceFile(Outputs& outputs, const std::filesystem::path& file, const std::string& name,
                   const MarkLabels& labels, AutQuotes quotes);

    /// Throws `InputError` if an earlier write has failed.
    StateSpaceWriter& writer() {
        stream_.check();
        return *writer_;
    }
    void publish();

private:
    Outputs::Stream stream_;
    std::unique_ptr<StateSpaceWriter> writer_;
};

}  // namespace graft
