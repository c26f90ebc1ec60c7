#pragma once

#include <filesystem>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "analysis/lts/lts.hpp"
#include "analysis/state_sample.hpp"
#include "report/html/language.hpp"
#include "report/model/report.hpp"

namespace graft {

/// A run that the page lets its reader step through.
struct ShownRun {
    std::string subject;  ///< What it is evidence about: an error rule, or a property.
    Finding finding;      ///< Without a `rule` if it ends in no error.
    Narration narration;
    std::optional<std::size_t> cycle_start;  ///< The steps after this many repeat for ever.
    std::string imitates;                    ///< The semantics whose run it follows as closely as it can.
    std::set<std::size_t> single_rules;      ///< As in a `Walk`.
};

struct ShownModel {
    std::string input;
    std::string semantics;
    Machine machine;
    std::vector<std::filesystem::path> sources;  ///< The files that its traces may point into.
    std::optional<Exploration> exploration;
    std::vector<ShownRun> runs;
    std::optional<StateSample> states;
    std::string summary;  ///< What the semantics is, in a phrase.
};

/// What the page shows beyond the report.
struct Exhibits {
    std::vector<ShownModel> models;
    std::vector<const Lts*> systems;  ///< Null for one that is not known in full.
    std::string picture;              ///< In DOT.
    std::vector<LanguagePage> languages;
    std::string command_line;  ///< As a shell reads it.
};

/// One self-contained page. What would make it larger than a few megabytes is left out, and the page says so.
std::string html_report(const Report& report, const std::string& command, const Exhibits& exhibits,
                        const Limits& limits);

}  // namespace graft
