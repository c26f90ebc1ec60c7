#include "gxl/read/storage/property_file.hpp"

#include <algorithm>
#include <boost/locale/encoding_utf.hpp>

#include "gxl/read/labels/text.hpp"

namespace graft::groove {

namespace {

class PropertyReader {
public:
    explicit PropertyReader(const SourceFile& file) : file_(file), text_(file.text()) {}

    PropertyMap read() {
        PropertyMap properties;
        for (skip(" \t\f\r\n"); at_ < text_.size(); skip(" \t\f\r\n")) {
            if (is_at("#!")) {
                at_ = std::min(text_.find_first_of("\r\n", at_), text_.size());
                continue;
            }
            const Place place = file_.place_at(at_);
            const std::string key = read_until("=: \t\f\r\n");
            skip(" \t\f");
            at_ += is_at("=:") ? 1 : 0;
            properties[key] = {std::string(trimmed(read_until("\r\n"))), place};
        }
        return properties;
    }

private:
    [[nodiscard]] bool is_at(std::string_view any) const {
        return at_ < text_.size() && any.find(text_[at_]) != std::string_view::npos;
    }

    void skip(std::string_view any) {
        while (is_at(any)) {
            ++at_;
        }
    }

    std::string read_until(std::string_view stops) {
        std::string content;
        while (at_ < text_.size() && !is_at(stops)) {
            content += is_at("\\") ? read_escape() : std::string(1, text_[at_++]);
        }
        return content;
    }

    std::string read_escape() {
        std::u16string units;
        while (text_.substr(at_).starts_with("\\u")) {
            units += read_code_unit();
        }
        if (!units.empty() || ++at_ == text_.size()) {
            return boost::locale::conv::utf_to_utf<char>(units);
        }
        if (is_at("\r\n")) {
            at_ += text_.substr(at_).starts_with("\r\n") ? 2 : 1;
            skip(" \t\f");
            return {};
        }
        const char escaped = text_[at_++];
        const std::size_t control = std::string_view("tnrf").find(escaped);
        return {control == std::string_view::npos ? escaped : "\t\n\r\f"[control]};
    }

    char16_t read_code_unit() {
        const std::string_view digits = text_.substr(at_ + 2, 4);
        std::uint16_t unit = 0;
        if (std::from_chars(digits.data(), digits.data() + digits.size(), unit, 16).ptr - digits.data() != 4) {
            throw InputError(file_.place_at(at_), "expected four hexadecimal digits after \\u");
        }
        at_ += 6;
        return unit;
    }

    const SourceFile& file_;
    std::string_view text_;
    std::size_t at_ = 0;
};

}  // namespace

PropertyMap parse_property_file(const SourceFile& file) {
    return PropertyReader(file).read();
}

}  // namespace graft::groove
