#include "claims.hpp"

#include <doctest/doctest.h>

namespace graft::scoop::test {

void holds(const std::string& make, const std::string& claim, const std::string& features) {
    const Folder folder(application(make + "\ncheck " + claim + " end ensure reached: False", features));
    const Run run(load_program(folder.path()));
    INFO(make, " / ", claim, " / ", run.result.errors.empty() ? "" : run.result.errors.front().match.label);
    REQUIRE(run.answer() == "postcondition");
    CHECK(run.finding("postcondition").match.label.find("reached") != std::string::npos);
}

std::string error_of(const std::string& make, const std::string& features) {
    return answer_of(application(make, features));
}

std::string output_of(const std::string& make, const std::string& features) {
    const Run run(load_program(Folder(application(make + " check False end", features)).path()));
    std::string output;
    for (const Step& step : run.finding("check").trace.steps) {
        for (const Application& application : step.applications) {
            output += application.output;
        }
    }
    return output;
}

}  // namespace graft::scoop::test
