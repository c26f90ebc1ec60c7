#pragma once

#include "cli/commands/commands.hpp"
#include "cli/options/declarer.hpp"

/// Groups of options, so that each means the same in every command that takes it.
namespace graft::cli {

/// With `--format` and `--set`.
void declare_input(Declarer& declare, ModelRequest& model, const std::string& help);
void declare_language_options(Declarer& declare, ModelRequest& model, const std::vector<LanguageOption>& options);
/// `semantics_help` is for a command that takes a list of them.
void declare_model(Declarer& declare, Options& options, const char* semantics_help = nullptr);
void declare_time_and_memory(Declarer& declare, Limits& limits);
void declare_limits(Declarer& declare, Limits& limits);
void declare_resources(Declarer& declare, Options& options);
void declare_saved_trace(Declarer& declare, DebugOptions& debug);
void declare_search(Declarer& declare, Options& options, bool seeks_errors = true);
void declare_long_runs(Declarer& declare, Options& options, bool& is_distributed);
void declare_behaviour(Declarer& declare, Options& options, const std::string& relations, bool keeps_name = false);
void declare_json(Declarer& declare, Options& options);
void declare_output(Declarer& declare, Options& options, const std::string& formats);
void declare_page(Declarer& declare, Options& options);
void declare_hunting(Declarer& declare, Hunting& hunting);
void declare_properties(Declarer& declare, CheckOptions& asked);
void declare_modelchecker(Declarer& declare, Options& options, CheckOptions& asked, GeneratorOptions& flags);
void declare_generator(Declarer& declare, Options& options, GeneratorOptions& flags);

}  // namespace graft::cli
