#include "gxl/read/labels/format_string.hpp"

#include <fmt/core.h>

#include "gxl/read/labels/problems.hpp"
#include "gxl/read/labels/text.hpp"

namespace graft::groove {

namespace {

void append_text(Template& parts, std::string_view text) {
    if (text.empty()) {
        return;
    }
    if (parts.empty() || parts.back().kind != Expression::Kind::constant) {
        parts.push_back(Expression::of_constant(std::string()));
    }
    std::get<std::string>(parts.back().constant) += text;
}

}  // namespace

FormatString parse_format_string(std::string_view format, const std::vector<Parameter>& parameters) {
    FormatString result;
    std::size_t unnumbered = 0;
    std::size_t position = 0;  // Counts from 1.
    for (std::size_t percent = format.find('%'); percent != std::string_view::npos; percent = format.find('%')) {
        append_text(result.parts, format.substr(0, percent));
        const std::size_t last = format.find_first_not_of("0123456789$<-#+ ,(.", percent + 1);
        if (last == std::string_view::npos ||
            std::string_view("sSdfegbxXo%n").find(format[last]) == std::string::npos) {
            throw Malformed(fmt::format("'{}' does not start a conversion", format.substr(percent)));
        }
        std::string_view options = format.substr(percent + 1, last - percent - 1);
        const char conversion = format[last];
        format.remove_prefix(last + 1);
        if (conversion == '%' || conversion == 'n') {
            append_text(result.parts, conversion == '%' ? "%" : "\n");
            continue;
        }
        if (const std::size_t dollar = options.find('$'); dollar != std::string_view::npos) {
            position = to_number<std::size_t>(options.substr(0, dollar)).value_or(0);
            options.remove_prefix(dollar + 1);
        } else if (options.starts_with('<')) {
            options.remove_prefix(1);
        } else {
            position = ++unnumbered;
        }
        if (position == 0 || position > parameters.size()) {
            throw Malformed("it shows a parameter that the rule does not have");
        }
        result.has_layout =
            result.has_layout || !options.empty() || (conversion != 's' && conversion != 'd' && conversion != 'b');
        result.parts.push_back(Expression::of_variable(parameters[position - 1].variable));
    }
    append_text(result.parts, format);
    return result;
}

}  // namespace graft::groove
