#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "cli/options/values.hpp"

namespace CLI {
class App;
}

namespace graft::cli {

/// Declares the options of one command, under headings. CLI11 is slow to compile, so only this class includes it.
class Declarer {
public:
    using Handler = std::function<void(const std::string&)>;
    using Footer = std::function<std::string()>;

    /// The program itself, which has the commands.
    static Declarer program(const std::string& name, const std::string& summary, Footer footer);

    /// `chosen` is called once its options are parsed. Without it, the command needs a subcommand.
    Declarer command(const std::string& name, const std::string& summary, Footer footer,
                     std::function<void()> chosen = nullptr);

    [[nodiscard]] std::string name() const;
    [[nodiscard]] bool has_command(const std::string& name) const;

    void heading(std::string text) { heading_ = std::move(text); }
    void flag(const std::string& name, std::function<void()> given, const std::string& help);
    void flag(const std::string& name, bool& target, const std::string& help) {
        flag(
            name, [&target] { target = true; }, help);
    }
    void value(const std::string& name, const std::string& kind, const std::string& help, const Handler& handle);
    void repeatable(const std::string& name, const std::string& kind, const std::string& help, const Handler& handle);
    /// A positional that takes all remaining arguments.
    void rest(const std::string& name, const std::string& help, const Handler& handle);

    void require(const std::string& name, bool is_required = true);
    void exclude(const std::string& name, const std::string& other);
    /// Handles each use as it comes, which keeps the order among several options.
    void keep_order(const std::string& name);

    /// Calls the handlers, or prints the help or the version. Throws `InputError`.
    void parse(std::vector<std::string> arguments);

private:
    explicit Declarer(std::shared_ptr<CLI::App> command) : command_(std::move(command)) {}

    std::shared_ptr<CLI::App> command_;
    std::string heading_ = "Options";
};

template <class Target>
Declarer::Handler store(Target& target) {
    return [&target](const std::string& text) { target = text; };
}

template <class Target>
Declarer::Handler append(Target& target) {
    return [&target](const std::string& text) { target.emplace_back(text); };
}

template <class Target>
Declarer::Handler count(const char* option, Target& target, std::uint64_t least = 0, std::uint64_t most = UINT64_MAX) {
    return [=, &target](const std::string& text) { target = parse_count(option, text, least, most); };
}

}  // namespace graft::cli
