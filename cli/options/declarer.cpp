#include "cli/options/declarer.hpp"

#include <fmt/core.h>

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>
#include <algorithm>
#include <utility>

namespace graft::cli {

Declarer Declarer::program(const std::string& name, const std::string& summary, Footer footer) {
    const auto app = std::make_shared<CLI::App>(summary, name);
    app->get_formatter()->column_width(28);
    app->get_formatter()->label("SUBCOMMAND", "COMMAND");
    app->set_help_flag("-h,--help", "Print this help");
    app->set_version_flag("--version", name + " " GRAFT_VERSION, "Print the version");
    app->footer(std::move(footer))->group("Commands")->require_subcommand(0, 1);
    return Declarer(app);
}

Declarer Declarer::command(const std::string& name, const std::string& summary, Footer footer,
                           std::function<void()> chosen) {
    CLI::App* added = command_->add_subcommand(name, summary)->footer("")->footer(std::move(footer));
    chosen ? added->callback(std::move(chosen)) : added->require_subcommand(1);
    return Declarer({command_, added});
}

std::string Declarer::name() const {
    return command_->get_name();
}

bool Declarer::has_command(const std::string& name) const {
    const auto is_named = [&](const CLI::App* candidate) { return candidate->get_name() == name; };
    return !std::as_const(*command_).get_subcommands(is_named).empty();
}

void Declarer::flag(const std::string& name, std::function<void()> given, const std::string& help) {
    command_->add_flag_callback(name, std::move(given), help)->group(heading_);
}

void Declarer::value(const std::string& name, const std::string& kind, const std::string& help, const Handler& handle) {
    const auto handle_all = [handle](const CLI::results_t& texts) {
        std::for_each(texts.begin(), texts.end(), handle);
        return true;
    };
    command_->add_option(name, handle_all, help)->option_text(kind)->group(heading_);
}

void Declarer::repeatable(const std::string& name, const std::string& kind, const std::string& help,
                          const Handler& handle) {
    value(name, kind, help, handle);
    command_->get_option(name)->multi_option_policy(CLI::MultiOptionPolicy::TakeAll);
}

void Declarer::rest(const std::string& name, const std::string& help, const Handler& handle) {
    repeatable(name, "...", help, handle);
    command_->get_option(name)->expected(0, -1)->allow_extra_args();
}

void Declarer::require(const std::string& name, bool is_required) {
    command_->get_option(name)->required(is_required);
}

void Declarer::exclude(const std::string& name, const std::string& other) {
    command_->get_option(name)->excludes(command_->get_option(other));
}

void Declarer::keep_order(const std::string& name) {
    command_->get_option(name)->trigger_on_parse();
}

void Declarer::parse(std::vector<std::string> arguments) {
    if (arguments.empty()) {
        refuse_usage("name a command\n\n" + command_->help());
    }
    const std::string first = arguments.front();
    if (!first.starts_with('-') && !has_command(first)) {
        refuse_usage(fmt::format("'{}' is not a command; see graft --help", first));
    }
    std::reverse(arguments.begin(), arguments.end());
    try {
        command_->parse(arguments);
    } catch (const CLI::Success& request) {
        command_->exit(request);
    } catch (const CLI::ParseError& error) {
        refuse_usage(fmt::format("{}; see graft {}--help", error.what(), first.starts_with('-') ? "" : first + ' '));
    }
}

}  // namespace graft::cli
