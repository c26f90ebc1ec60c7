#include <algorithm>
#include <array>

#include "base/source.hpp"
#include "report/text.hpp"

namespace graft {

std::string aligned(const Table& table) {
    const auto characters = [](const std::string& text) {
        return static_cast<std::size_t>(std::ranges::count_if(text, starts_character));
    };
    std::vector<std::size_t> widths;
    for (const Row& row : table.rows) {
        widths.resize(std::max(widths.size(), row.size()));
        for (std::size_t i = 0; i < row.size(); ++i) {
            widths[i] = std::max(widths[i], characters(row[i]));
        }
    }
    std::string text;
    for (const Row& row : table.rows) {
        text.append(table.indent, ' ');
        for (std::size_t i = 0; i < row.size(); ++i) {
            text += row[i];
            if (widths[i] > 0 && i + 1 < row.size()) {
                text.append(widths[i] - characters(row[i]) + table.gap, ' ');
            }
        }
        text.erase(text.find_last_not_of(' ') + 1) += '\n';
    }
    return text;
}

std::string text_report(const Report& report) {
    constexpr std::array note_headings{"Assumed: ", "Warning: ", "Wrote "};
    std::string text;
    bool needs_blank_line = false;
    for (const Report::Block& block : report.blocks) {
        const auto* paragraph = std::get_if<std::string>(&block);
        if (paragraph != nullptr && paragraph->empty()) {
            needs_blank_line = !text.empty();
            continue;
        }
        text += needs_blank_line ? "\n" : "";
        needs_blank_line = false;
        if (const auto* note = std::get_if<Note>(&block)) {
            text += note_headings.at(static_cast<std::size_t>(note->kind)) + note->text + '\n';
        } else {
            text += paragraph != nullptr ? *paragraph + '\n' : aligned(std::get<Table>(block));
        }
    }
    return text;
}

}  // namespace graft
