#include "graft/semantics/scoop/front_end.hpp"

#include <utility>

#include "graft/semantics/scoop/scoop.hpp"

namespace graft::scoop {
namespace {

HostGraph requested_start_graph(const ModelRequest& request) {
    if (!request.start.empty()) {
        refuse_file(request.input, "a SCOOP program is its own start graph, so --start cannot name another");
    }
    Overrides overrides;
    for (const Assignment& assignment : request.assignments) {
        if (assignment.appends) {
            refuse_file(request.input, "a constant is set with =, not with +=");
        }
        if (request.start_graph) {
            refuse_file(request.input, "a start graph has its constants built in; use --set on the program");
        }
        overrides.emplace_back(assignment.name, assignment.value);
    }
    return request.start_graph ? *request.start_graph : load_program(request.input, overrides);
}

LoadedModel load_requested(const ModelRequest& request) {
    ModelOptions options{.with = request.with, .fine_steps = request.fine_steps};
    if (!request.semantics.empty()) {
        options.semantics = request.semantics;
    }
    Model model = assemble(requested_start_graph(request), options);
    return {std::move(model.grammar), options.semantics, std::move(model.assumptions)};
}

}  // namespace

FrontEnd front_end() {
    return {"a SCOOP program (X.ecf, or a folder of .e files)",  is_program, is_scoop, load_requested, describe,
            {shipped_modules().begin(), shipped_modules().end()}};
}

}  // namespace graft::scoop
