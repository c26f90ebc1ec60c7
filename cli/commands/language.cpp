#include <fmt/core.h>

#include "cli/commands/invocation.hpp"
#include "semantics/front_end/command.hpp"

namespace graft::cli {

ExitStatus language_command(const Options& options, const FrontEnd& language, const LanguageCommand& command) {
    const ModelRequest request = options.request();
    if (kind_of_input(request).front_end != &language) {
        refuse_file(request.input, fmt::format("'graft {}' takes {}", command.name, language.inputs));
    }
    Invocation call(options);
    call.outputs.protect({request.input});
    ExitStatus status = ExitStatus::no_verdict;
    CommandContext context{request, call.search_options(), options.optimisations, options.out};
    context.has_loaded = [&] { call.prepare_outputs(command.output_formats + ".json .txt"); };
    context.explore = [&](LoadedModel loaded) {
        loaded.request = request;
        const Model model = compile_model(std::move(loaded), options.optimisations);
        Run run = explore(model, call.search(model.semantics).options);
        call.add_to_page(model, run);
        return run;
    };
    context.write = [&](const std::filesystem::path& file, const std::string& text) { call.outputs.write(file, text); };
    context.publish = [&](const CommandContext::ReportFunction& report, const std::function<std::string()>& picture) {
        if (call.page && picture) {
            call.page->exhibits.picture = picture();
        }
        status = call.publish_report(report);
    };
    try {
        command.run(context);
    } catch (const InputError& error) {
        throw with_file(error, request.input);
    }
    return status;
}

}  // namespace graft::cli
