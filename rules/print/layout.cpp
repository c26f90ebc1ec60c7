#include "rules/print/layout.hpp"

#include <map>

namespace graft::print {

std::string joined(const Items& items, std::string_view separator) {
    std::string text;
    for (const std::string& item : items) {
        text += &item == items.data() ? "" : separator;
        text += item;
    }
    return text;
}

std::string braced(const Items& items, std::string_view separator, std::size_t width) {
    if (items.empty()) {
        return "{}";
    }
    if (const std::string line = joined(items, separator);
        line.size() <= width && line.find('\n') == std::string::npos) {
        return "{ " + line + " }";
    }
    std::string text = "{\n";
    for (const std::string& item : items) {
        text += item.starts_with("+ ") || item.starts_with("- ") ? "  " : "    ";
        for (const char byte : item) {
            text += byte;
            text += byte == '\n' ? "    " : "";
        }
        text += '\n';
    }
    return text + "}";
}

std::string documentation_text(const std::string& documentation) {
    if (documentation.empty()) {
        return {};
    }
    std::string text;
    std::string line;
    for (const char byte : documentation + '\n') {
        if (byte == '\n') {
            text += (line.empty() ? "///" : "/// ") + line + '\n';
            line.clear();
        } else if (byte != '\r') {
            line += byte;
        }
    }
    return text;
}

std::vector<std::vector<std::size_t>> chains_of(const std::vector<Link>& links) {
    constexpr std::size_t longest_chain = 3;
    std::map<std::uint32_t, std::vector<std::size_t>> unused;  // By source, the earliest last.
    for (std::size_t index = links.size(); index-- > 0;) {
        unused[links[index].source].push_back(index);
    }
    std::vector<std::vector<std::size_t>> chains;
    for (std::size_t index = 0; index < links.size(); ++index) {
        std::vector<std::size_t>* next = &unused[links[index].source];
        if (next->empty() || next->back() != index) {
            continue;
        }
        std::vector<std::size_t>& chain = chains.emplace_back();
        while (!next->empty() && chain.size() < longest_chain) {
            chain.push_back(next->back());
            next->pop_back();
            next = &unused[links[chain.back()].target];
        }
    }
    return chains;
}

}  // namespace graft::print
