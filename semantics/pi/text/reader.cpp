#include "semantics/pi/text/reader.hpp"

#include <fmt/core.h>

#include <set>

#include "semantics/pi/text/process_reader.hpp"

namespace graft::pi {
namespace {

using Call = ProcessReader::Call;

class DocumentReader {
public:
    explicit DocumentReader(const SourceFile& source) : tokens_(tokens_of(source)), processes_(program_, tokens_) {}

    Program read(const std::vector<std::string>& subjects) && {
        read_definitions();
        std::vector<Process> tested = read_test();
        const std::vector<Call> calls = processes_.take_calls();
        check_calls(calls);
        check_guards(calls);
        if (subjects.empty()) {
            program_.subjects = tested.empty() ? std::vector{processes_.subject_calling(last_agent_)} : tested;
        }
        for (const std::string& subject : subjects) {
            program_.subjects.push_back(read_subject(subject, tested));
        }
        return std::move(program_);
    }

private:
    void read_definitions() {
        std::set<std::string_view> defined;
        while (tokens_.at("AGENT") || tokens_.at("LIST")) {
            const bool is_agent = tokens_.take().text == "AGENT";
            if (!at_definition(tokens_)) {
                tokens_.expected("a word that starts with a capital");
            }
            const Token& name = tokens_.take();
            if (!defined.insert(name.written).second) {
                throw InputError(name.place, fmt::format("{} is defined twice", name.written));
            }
            if (is_agent) {
                last_agent_ = name.written;
                program_.agents.emplace(last_agent_, processes_.read_agent(name));
            } else {
                tokens_.expect(":=");
                processes_.read_list(name);
            }
            expect_closer(tokens_, ";");
        }
    }

    std::vector<Process> read_test() {
        if (tokens_.at_end() && !program_.agents.empty()) {
            return {};
        }
        if (!tokens_.accept("TEST")) {
            tokens_.expected("AGENT, LIST or TEST");
        }
        std::vector tested{processes_.read_subject()};
        if (!tokens_.accept(";;")) {
            expect_closer(tokens_, "WITH");
            tested.push_back(processes_.read_subject());
            expect_closer(tokens_, ";;");
        }
        if (!tokens_.at_end()) {
            tokens_.expected("nothing after ';;'");
        }
        return tested;
    }

    Process read_subject(const std::string& text, const std::vector<Process>& tested) {
        if (program_.agents.contains(text)) {
            return processes_.subject_calling(text);
        }
        const SourceFile source("--start", text);
        tokens_ = tokens_of(source);
        if (text == "left" || text == "right") {
            const std::size_t index = text == "left" ? 0 : 1;
            if (index >= tested.size()) {
                throw InputError(tokens_.place(), fmt::format("the file's test has no {} process", text));
            }
            return tested[index];
        }
        Process process;
        showing_lines({source}, [&] {
            process = processes_.read_subject();
            if (!tokens_.at_end()) {
                expect_closer(tokens_, "|");
            }
            check_calls(processes_.take_calls());
        });
        return process;
    }

    void check_calls(const std::vector<Call>& calls) const {
        for (const Call& call : calls) {
            const std::string_view name = call.agent.written;
            const auto agent = program_.agents.find(std::string(name));
            if (agent == program_.agents.end()) {
                std::vector<std::string> known;
                for (const auto& entry : program_.agents) {
                    known.push_back(entry.first);
                }
                throw InputError(call.agent.place,
                                 fmt::format("there is no agent {}{}", name, did_you_mean(name, known)));
            }
            if (const std::size_t wanted = agent->second.parameters.size(); wanted != call.arguments) {
                throw InputError(call.agent.place, fmt::format("{} takes {} name{}, not {}", name, wanted,
                                                               wanted == 1 ? "" : "s", call.arguments));
            }
        }
    }

    /// Peels off the agents whose unguarded calls all end. What is left leads into a cycle.
    static void check_guards(const std::vector<Call>& calls) {
        std::map<std::string_view, std::set<const Call*>> open_calls;
        std::map<std::string_view, std::vector<const Call*>> callers;
        for (const Call& call : calls) {
            if (!call.is_guarded && !call.caller.empty()) {
                open_calls[call.caller].insert(&call);
                callers[call.agent.written].push_back(&call);
            }
        }
        std::vector<std::string_view> ending;
        for (const auto& entry : callers) {
            if (!open_calls.contains(entry.first)) {
                ending.push_back(entry.first);
            }
        }
        while (!ending.empty()) {
            const std::string_view agent = ending.back();
            ending.pop_back();
            for (const Call* call : callers[agent]) {
                if (open_calls[call->caller].erase(call); open_calls[call->caller].empty()) {
                    open_calls.erase(call->caller);
                    ending.push_back(call->caller);
                }
            }
        }
        if (open_calls.empty()) {
            return;
        }
        const Call* call = *open_calls.begin()->second.begin();
        for (std::set<std::string_view> passed; passed.insert(call->caller).second;) {
            call = *open_calls[call->agent.written].begin();
        }
        const std::string through =
            call->agent.written == call->caller ? "" : fmt::format(", through {},", call->agent.written);
        throw InputError(
            call->agent.place,
            fmt::format("unguarded recursion: {} calls itself{} with no prefix in between", call->caller, through));
    }

    Program program_;
    TokenCursor tokens_;
    ProcessReader processes_;
    std::string last_agent_;
};

}  // namespace

Program read_program(const SourceFile& source, const std::vector<std::string>& subjects) {
    Program program;
    showing_lines({source}, [&] { program = DocumentReader(source).read(subjects); });
    return program;
}

}  // namespace graft::pi
