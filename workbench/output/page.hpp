#pragma once

#include "analysis/temporal/check.hpp"
#include "report/html/page.hpp"
#include "workbench/model.hpp"

namespace graft {

/// The model as a page shows it, with no runs or states yet.
ShownModel shown_model(const Model& model);

/// Gathers what a page shows beyond the report, for `html_report`.
class PageBuilder {
public:
    /// The limits are for the runs and samples that the page needs of its own.
    explicit PageBuilder(const Limits& limits = {});

    /// The model's state space, and a run to each error.
    void add(const Model& model, const Run& run);
    /// Also, for each error, the closest run under each semantics that does not reach it.
    void add(const std::vector<Model>& models, const Comparison& comparison);
    /// The errors that decide it, and the counterexamples and witnesses.
    void add(const Model& model, const temporal::Check& check);

    Exhibits exhibits;

private:
    ShownModel& add_model(const Model& model, const Exploration& exploration);

    Limits limits_;
};

}  // namespace graft
