#pragma once

#include <filesystem>
#include <string>

#include "semantics/scoop/scoop.hpp"

namespace graft::scoop::test {

std::filesystem::path example(const std::string& name);

/// A temporary folder, removed with this object.
class Folder {
public:
    Folder();
    /// One that holds a program.
    explicit Folder(const std::string& classes) : Folder() { write("program.e", classes); }
    Folder(const Folder&) = delete;
    Folder& operator=(const Folder&) = delete;
    ~Folder();

    [[nodiscard]] const std::filesystem::path& path() const { return path_; }
    std::filesystem::path write(const std::string& name, const std::string& text) const;  // NOLINT(*-nodiscard)

private:
    std::filesystem::path path_;
};

/// A root class: `make` has that text, and `features` follow it. They may close the class and open others.
std::string application(const std::string& make, const std::string& features = "");

struct Run {
    explicit Run(HostGraph start, const ModelOptions& options = {}, const Limits& limits = {.max_states = 200'000});

    /// The names of the errors found, joined by commas, and then `unsupported` or `incomplete` if the search was.
    [[nodiscard]] std::string answer() const;
    [[nodiscard]] bool assumes(const std::string& part) const;
    [[nodiscard]] const Finding& finding(const std::string& rule) const;
    [[nodiscard]] Narration narration(const std::string& rule) const { return describe(model.grammar, finding(rule)); }

    Model model;
    Exploration result;
};

std::string answer_of(const std::string& classes, const ModelOptions& options = {});

/// The message with which a program is refused; empty if it is not.
std::string refusal_of(const std::filesystem::path& program, const Overrides& overrides = {});

}  // namespace graft::scoop::test
