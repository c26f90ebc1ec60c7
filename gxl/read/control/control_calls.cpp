#include <map>

#include "gxl/read/control/control_resolver.hpp"

namespace graft::groove {

namespace {

/// Calls `visit` on the name in each call that is not of a group.
template <typename Visit>
void for_each_callee(ControlStatement& statement, const Visit& visit) {
    if (statement.kind == Statement::Kind::call && !statement.is_group) {
        visit(statement.callee);
    }
    for (ControlStatement& child : statement.children) {
        for_each_callee(child, visit);
    }
}

}  // namespace

CalledNames qualify_calls(std::vector<ControlProgram>& programs) {
    CalledNames called;
    std::map<std::string, std::vector<std::string>> callees;
    std::vector<std::string> pending;
    for (ControlProgram& program : programs) {
        std::map<std::string, std::string> imported;
        for (const ControlName& import : program.imports) {
            imported[import.name.substr(package_of(import.name).size())] = import.name;
        }
        const auto qualify = [&](std::string& name) {
            if (package_of(name).empty()) {
                name = imported.contains(name) ? imported[name] : program.package + name;
            }
            called.anywhere.insert(name);
        };
        for_each_callee(program.main, qualify);
        for (ControlProcedure& procedure : program.procedures) {
            for_each_callee(procedure.body, [&](std::string& name) {
                qualify(name);
                // A recipe that only calls itself is still an action of its own.
                if (name != procedure.name.name) {
                    callees[procedure.name.name].push_back(name);
                }
            });
        }
    }
    for (const ControlProgram& program : programs) {
        for (const ControlProcedure& procedure : program.procedures) {
            if (procedure.kind == Procedure::Kind::recipe) {
                pending.push_back(procedure.name.name);
            }
        }
    }
    while (!pending.empty()) {
        const std::vector<std::string>& next = callees[pending.back()];
        pending.pop_back();
        for (const std::string& callee : next) {
            if (called.by_recipes.insert(callee).second) {
                pending.push_back(callee);
            }
        }
    }
    return called;
}

}  // namespace graft::groove
