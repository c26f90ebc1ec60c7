#include "support.hpp"

#include <algorithm>
#include <fstream>
#include <random>
#include <stdexcept>

namespace graft::scoop::test {

std::filesystem::path example(const std::string& name) {
    return std::filesystem::path(GRAFT_SOURCE_DIR) / "examples" / "scoop" / name;
}

Folder::Folder()
    : path_(std::filesystem::temp_directory_path() / ("graft scoop é " + std::to_string(std::random_device()()))) {
    std::filesystem::create_directory(path_);
}

Folder::~Folder() {
    std::error_code ignored;
    std::filesystem::remove_all(path_, ignored);
}

std::filesystem::path Folder::write(const std::string& name, const std::string& text) const {
    std::filesystem::create_directories((path_ / name).parent_path());
    std::ofstream(path_ / name, std::ios::binary) << text;
    return path_ / name;
}

std::string application(const std::string& make, const std::string& features) {
    return "class APPLICATION create make feature\nmake " + make + " end\n" + features + "\nend\n";
}

Run::Run(HostGraph start, const ModelOptions& options, const Limits& limits)
    : model(assemble(std::move(start), options)),
      result(explore(Machine(model.grammar), {.threads = 1, .limits = limits})) {}

std::string Run::answer() const {
    std::string names;
    for (const Finding& found : result.errors) {
        names += (names.empty() ? "" : ",") + found.rule;
    }
    const std::string stop = result.stop == StopReason::unsupported ? "unsupported" : "incomplete";
    return result.complete() ? names : names + (names.empty() ? "" : ",") + stop;
}

bool Run::assumes(const std::string& part) const {
    return std::ranges::any_of(texts_of(model.assumptions),
                               [&](const std::string& phrase) { return phrase.find(part) != std::string::npos; });
}

const Finding& Run::finding(const std::string& rule) const {
    const auto found = std::ranges::find(result.errors, rule, &Finding::rule);
    if (found == result.errors.end()) {
        throw std::runtime_error("no finding of " + rule + ", only of: " + answer());
    }
    return *found;
}

std::string answer_of(const std::string& classes, const ModelOptions& options) {
    return Run(load_program(Folder(classes).path()), options).answer();
}

std::string refusal_of(const std::filesystem::path& program, const Overrides& overrides) {
    try {
        load_program(program, overrides);
    } catch (const InputError& error) {
        return error.what();
    }
    return "";
}

}  // namespace graft::scoop::test
