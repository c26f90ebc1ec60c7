#include "semantics/front_end/front_end.hpp"

#include <algorithm>
#include <boost/algorithm/string/split.hpp>
#include <cctype>

namespace graft {

const RuleModule* find_module(std::span<const RuleModule> modules, std::string_view name) {
    const auto found = std::ranges::find_if(modules, [&](const RuleModule& module) {
        return !name.empty() && (module.name == name || module.alias == name);
    });
    return found == modules.end() ? nullptr : &*found;
}

std::optional<SourceFile> module_source(std::span<const RuleModule> modules, std::string_view name) {
    const RuleModule* module = find_module(modules, name);
    if (module == nullptr) {
        return {};
    }
    return SourceFile('<' + std::string(module->name) + '>', module->text);
}

bool declares_field(const Grammar& grammar, std::string_view type, std::string_view label) {
    return std::ranges::any_of(grammar.types.edges,
                               [&](const EdgeType& edge) { return edge.source == type && edge.label == label; });
}

std::function<bool(const std::filesystem::path&)> has_extension(std::set<std::string> extensions) {
    return [extensions = std::move(extensions)](const std::filesystem::path& input) {
        return extensions.contains(extension_of(input));
    };
}

std::vector<std::string> split(const std::string& text, char separator) {
    std::vector<std::string> parts;
    return boost::split(parts, text, [&](char character) { return character == separator; });
}

void refuse_usage(const std::string& message) {
    throw InputError({}, message);
}

void refuse_file(const std::filesystem::path& file, const std::string& message) {
    throw InputError(std::vector{Diagnostic{.file = file.string(), .message = message}});
}

std::string extension_of(const std::filesystem::path& path) {
    std::string extension = (path.has_filename() ? path : path.parent_path()).extension().string();
    std::transform(extension.begin(), extension.end(), extension.begin(),
                   [](unsigned char letter) { return static_cast<char>(std::tolower(letter)); });
    return extension;
}

}  // namespace graft
