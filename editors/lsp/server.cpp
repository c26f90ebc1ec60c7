#include "editors/lsp/server.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <boost/algorithm/hex.hpp>
#include <boost/algorithm/string/predicate.hpp>
#include <climits>
#include <cstring>
#include <fstream>
#include <nlohmann/json.hpp>

#include "editors/lsp/document.hpp"
#include "rules/text/names.hpp"

namespace graft::lsp {
namespace {

using Json = nlohmann::json;

enum class ErrorCode { parse = -32700, invalid_request = -32600, unknown_method = -32601, invalid_parameters = -32602 };

/// Empty at the end of the input.
std::optional<std::string> read_message(std::istream& in) {
    constexpr std::string_view length_header = "content-length:";
    std::size_t length = 0;
    for (std::string line; std::getline(in, line) && line != "\r" && !line.empty();) {
        if (boost::istarts_with(line, length_header)) {
            length = std::strtoull(&line[length_header.size()], nullptr, 10);
        }
    }
    if (length > most_file_bytes) {
        throw InputError({}, "a message to the language server is too large");
    }
    std::string body(length, '\0');
    return in.read(body.data(), std::ssize(body)) ? std::optional(std::move(body)) : std::nullopt;
}

std::string path_of(const std::string& uri) {
    constexpr std::string_view scheme = "file://";
    std::string path;
    for (std::size_t index = uri.find('/', scheme.size()); index < uri.size(); index += uri[index] == '%' ? 3 : 1) {
        path += uri[index] == '%' ? boost::algorithm::unhex(uri.substr(index + 1, 2)) : uri.substr(index, 1);
    }
    return path;
}

std::string uri_of(const std::filesystem::path& path) {
    std::string uri = "file://";
    for (const char byte : std::filesystem::absolute(path).lexically_normal().string()) {
        const bool is_plain =
            std::isalnum(static_cast<unsigned char>(byte)) != 0 || std::strchr("/-._~", byte) != nullptr;
        uri += is_plain ? std::string(1, byte) : '%' + boost::algorithm::hex(std::string(1, byte));
    }
    return uri;
}

/// The protocol counts UTF-16 code units. A character of four bytes has two.
int code_units(char byte) {
    return static_cast<unsigned char>(byte) >= 0xF0 ? 2 : static_cast<int>(starts_character(byte));
}

Json range_json(const SourceFile& source, const Span& span) {
    const auto position = [&](std::size_t offset) -> Json {
        const int line = source.place_at(offset).line;
        int units = 0;
        for (std::size_t byte = offset_of(source, line, 1); byte < offset; ++byte) {
            units += code_units(source.text()[byte]);
        }
        return {{"line", line - 1}, {"character", units}};
    };
    return {{"start", position(span.begin)}, {"end", position(span.end)}};
}

std::size_t offset_at(const SourceFile& source, const Json& position) {
    const std::string_view text = source.text();
    std::size_t offset = offset_of(source, std::min(position.at("line").get<int>(), INT_MAX - 1) + 1, 1);
    for (int left = position.at("character");
         offset < text.size() && text[offset] != '\n' && (left > 0 || !starts_character(text[offset]));) {
        left -= code_units(text[offset++]);
    }
    return offset;
}

/// The protocol's `SymbolKind` and `CompletionItemKind`.
std::pair<int, int> protocol_kinds(Symbol::Kind kind) {
    switch (kind) {
        case Symbol::Kind::module:
            return {2, 9};
        case Symbol::Kind::type:
            return {5, 7};
        case Symbol::Kind::field:
        case Symbol::Kind::path:
            return {8, 5};
        case Symbol::Kind::constant:
            return {14, 21};
        case Symbol::Kind::rule:
            return {6, 2};
        case Symbol::Kind::pattern:
        case Symbol::Kind::procedure:
            return {12, 3};
        case Symbol::Kind::variable:
            return {13, 6};
        default:
            return {19, 1};
    }
}
constexpr int keyword_item = 14;

/// As a name of its kind must be written.
std::string spelling(const Symbol& symbol) {
    using enum Symbol::Kind;
    using text::NameUse;
    const Symbol::Kind kind = symbol.kind;
    return kind == module ? symbol.name
                          : text::spell(symbol.name, kind == type                        ? NameUse::type
                                                     : kind == field || kind == path     ? NameUse::label
                                                     : kind == rule || kind == procedure ? NameUse::action
                                                                                         : NameUse::variable);
}

Json outline_json(const IndexedFile& file) {
    Json outline = Json::array();
    for (const Symbol& symbol : std::span(file.symbols()).subspan(1)) {
        const bool has_name = symbol.name.find_first_not_of(" \t") != std::string::npos;  // The protocol needs one.
        (symbol.owner.empty() ? outline : outline.back()["children"])
            .push_back({{"name", has_name ? symbol.name : '`' + symbol.name + '`'},
                        {"detail", symbol.signature.substr(0, symbol.signature.find_first_of("{\n"))},
                        {"kind", protocol_kinds(symbol.kind).first},
                        {"range", range_json(file.source(), symbol.whole)},
                        {"selectionRange", range_json(file.source(), symbol.name_span)}});
    }
    return outline;
}

Json hover_json(const std::vector<Symbol>& symbols) {
    constexpr std::size_t most_shown = 5;
    std::string markdown;
    for (const Symbol& symbol : std::span(symbols).first(std::min(symbols.size(), most_shown))) {
        markdown += fmt::format("```graft\n{}\n```\n{}\n", symbol.signature, symbol.documentation);
    }
    return symbols.empty() ? Json() : Json{{"contents", {{"kind", "markdown"}, {"value", markdown}}}};
}

class Server {
public:
    Server(std::ostream& out, const ReadOptions& options, const std::vector<std::string>& shipped)
        : out_(out), options_(options), shipped_(shipped) {}
    Server(const Server&) = delete;
    Server& operator=(const Server&) = delete;
    ~Server() {
        std::error_code ignored;
        std::filesystem::remove_all(copies_, ignored);
    }

    bool run(std::istream& in) {
        while (const std::optional<std::string> body = read_message(in)) {
            const Json message = Json::parse(*body, nullptr, false);
            if (!message.is_object()) {
                send_error(nullptr, ErrorCode::parse, "the message is no JSON object");
            } else if (message.contains("method") && message["method"] == "exit") {
                break;
            } else if (message.contains("method")) {
                handle(message);
            }
            // Quick typing queues changes up. Only the last of them is worth checking.
            if (in.rdbuf()->in_avail() <= 0) {
                publish_problems();
            }
        }
        return is_shut_down_;
    }

private:
    struct OpenFile {
        std::string text;
        Json version;
        std::optional<Document> document;  ///< Made when it is first needed.
        bool is_checked = false;

        void invalidate() {
            document.reset();
            is_checked = false;
        }
    };

    void send(Json message) {
        message["jsonrpc"] = "2.0";
        const std::string body = message.dump(-1, ' ', false, Json::error_handler_t::replace);
        out_ << "Content-Length: " << body.size() << "\r\n\r\n" << body << std::flush;
    }

    void send_error(const Json& id, ErrorCode code, const std::string& message) {
        send({{"id", id}, {"error", {{"code", code}, {"message", message}}}});
    }

    void handle(const Json& message) {
        const bool is_request = message.contains("id");
        try {
            const std::string method = message.at("method");
            const Json& parameters = message.contains("params") ? message["params"] : message;
            if (!is_request) {
                heed(method, parameters);
            } else if (is_shut_down_) {
                send_error(message["id"], ErrorCode::invalid_request, "the server has been shut down");
            } else if (const std::optional<Json> result = answer(method, parameters)) {
                send({{"id", message["id"]}, {"result", *result}});
            } else {
                send_error(message["id"], ErrorCode::unknown_method, "graft does not support " + method);
            }
        } catch (const std::exception& error) {
            is_request ? send_error(message["id"], ErrorCode::invalid_parameters, error.what())
                       : send({{"method", "window/logMessage"}, {"params", {{"type", 1}, {"message", error.what()}}}});
        }
    }

    void heed(const std::string& method, const Json& parameters) {
        if (method == "textDocument/didOpen" || method == "textDocument/didChange") {
            const Json& identity = parameters.at("textDocument");
            const Json& changes = method.ends_with("Open") ? Json::array({identity}) : parameters.at("contentChanges");
            std::string text = changes.at(changes.size() - 1).at("text");
            OpenFile& file = files_[identity.at("uri")];
            file.text = std::move(text);
            file.version = identity.value("version", Json());
            file.invalidate();
        } else if (method == "textDocument/didClose") {
            const std::string uri = parameters.at("textDocument").at("uri");
            files_.erase(uri);
            send_problems({{"uri", uri}, {"diagnostics", Json::array()}});
        } else if (method == "textDocument/didSave" || method == "workspace/didChangeWatchedFiles") {
            for (auto& [uri, file] : files_) {  // Any of them may import the file that has changed.
                file.invalidate();
            }
        }
    }

    /// Empty for an unknown method.
    std::optional<Json> answer(const std::string& method, const Json& parameters) {
        const auto document = [&]() -> const Document& { return document_of(parameters.at("textDocument").at("uri")); };
        const auto offset = [&] { return offset_at(document().file().source(), parameters.at("position")); };
        if (method == "initialize") {
            return Json{{"serverInfo", {{"name", "graft"}}},
                        {"capabilities",
                         {{"textDocumentSync", {{"openClose", true}, {"change", 1}, {"save", true}}},
                          {"definitionProvider", true},
                          {"hoverProvider", true},
                          {"documentSymbolProvider", true},
                          {"completionProvider", {{"triggerCharacters", {".", ":"}}}}}}};
        }
        if (method == "shutdown") {
            is_shut_down_ = true;
            return Json();
        }
        if (method == "textDocument/definition") {
            Json locations = Json::array();
            for (const Symbol& symbol : document().declarations_at(offset())) {
                const bool is_here = symbol.file == &document().file().source();
                locations.push_back({{"uri", is_here ? parameters["textDocument"]["uri"] : Json(uri_for(*symbol.file))},
                                     {"range", range_json(*symbol.file, symbol.name_span)}});
            }
            return locations;
        }
        if (method == "textDocument/hover") {
            return hover_json(document().declarations_at(offset()));
        }
        if (method == "textDocument/completion") {
            return completions_json(document(), offset());
        }
        return method == "textDocument/documentSymbol" ? std::optional(outline_json(document().file())) : std::nullopt;
    }

    [[nodiscard]] Json completions_json(const Document& document, std::size_t offset) const {
        Json items = Json::array();
        const Completions found = document.completions_at(offset);
        if (!found.symbols.empty() && found.symbols.front().kind == Symbol::Kind::module) {
            // An editor would replace only the part of a module's name after its last dot.
            const std::string_view text = document.file().source().text();
            const Json range = range_json(document.file().source(), {text.find_last_of(" \t", offset - 1) + 1, offset});
            for (const std::string& name : shipped_) {
                items.push_back({{"label", name},
                                 {"kind", protocol_kinds(Symbol::Kind::module).second},
                                 {"textEdit", {{"range", range}, {"newText", name}}}});
            }
            return items;
        }
        for (const Symbol& symbol : found.symbols) {
            items.push_back({{"label", spelling(symbol)},
                             {"kind", protocol_kinds(symbol.kind).second},
                             {"detail", symbol.signature},
                             {"documentation", symbol.documentation}});
        }
        for (const std::string_view word : found.keywords) {
            items.push_back({{"label", word}, {"kind", keyword_item}});
        }
        return items;
    }

    const Document& document_of(const std::string& uri) {
        const auto file = files_.find(uri);
        if (file == files_.end()) {
            throw InputError({}, uri + " is not open");
        }
        std::optional<Document>& document = file->second.document;
        const std::string& text = file->second.text;
        return document ? *document
                        : document.emplace(uri.starts_with("file://") ? SourceFile::edited(path_of(uri), text)
                                                                      : SourceFile(uri, text),
                                           options_);
    }

    /// A shipped module is part of the program, so the editor gets a read-only copy that lasts as long as the server.
    std::string uri_for(const SourceFile& source) {
        namespace fs = std::filesystem;
        if (source.is_on_disk()) {
            return uri_of(source.name());
        }
        if (copies_.empty()) {
            std::string pattern = fs::temp_directory_path() / "graft-modules-XXXXXX";
            if (mkdtemp(pattern.data()) == nullptr) {
                throw InputError({}, "cannot make a folder for a copy of " + source.name());
            }
            copies_ = pattern;
        }
        std::string name = source.name();
        std::erase_if(name, [](char letter) { return letter == '<' || letter == '>'; });
        const fs::path copy = copies_ / (name + ".graft");
        if (!fs::exists(copy)) {
            std::ofstream(copy, std::ios::binary) << source.text();
            fs::permissions(copy, fs::perms::owner_read);
        }
        return uri_of(copy);
    }

    void send_problems(Json parameters) {
        send({{"method", "textDocument/publishDiagnostics"}, {"params", std::move(parameters)}});
    }

    void publish_problems() {
        for (auto& [uri, file] : files_) {
            if (std::exchange(file.is_checked, true)) {
                continue;
            }
            Json list = Json::array();
            const auto add = [&](const SourceFile& source, const Problem& problem) {
                list.push_back({{"range", range_json(source, problem.span)},
                                {"severity", problem.is_warning ? 2 : 1},
                                {"source", "graft"},
                                {"message", problem.message}});
            };
            try {
                const Document& document = document_of(uri);
                for (const Problem& problem : document.problems()) {
                    add(document.file().source(), problem);
                }
            } catch (const std::exception& error) {  // The file cannot be read as text at all.
                add(SourceFile(uri, ""), {{}, error.what()});
            }
            send_problems({{"uri", uri}, {"version", file.version}, {"diagnostics", std::move(list)}});
        }
    }

    std::ostream& out_;
    const ReadOptions& options_;
    const std::vector<std::string>& shipped_;
    std::map<std::string, OpenFile> files_;  ///< By URI.
    std::filesystem::path copies_;
    bool is_shut_down_ = false;
};

}  // namespace

bool serve(std::istream& in, std::ostream& out, const ReadOptions& options, const std::vector<std::string>& shipped) {
    return Server(out, options, shipped).run(in);
}

}  // namespace graft::lsp
