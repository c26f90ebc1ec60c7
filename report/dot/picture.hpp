#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace graft {

/// What a rule does with a part of a picture. The colours and dashes are GROOVE's.
enum class Ink : std::uint8_t { plain, erased, created, forbidden, quantifier };

/// Writes boxes and arrows for Graphviz. All text is shown literally.
class Picture {
public:
    struct Row {
        std::string text;
        Ink ink = Ink::plain;
        bool is_italic = false;
    };

    struct Box {
        std::string name;
        std::string type;
        std::vector<Row> rows;
        Ink ink = Ink::plain;
        bool is_abstract = false;
        bool has_frame = true;
    };

    explicit Picture(std::string_view name, std::string_view caption = {});

    void box(std::size_t number, const Box& box);
    /// `attributes` are further ones in DOT, each with a comma before it.
    void arrow(std::size_t source, std::size_t target, std::string_view label, Ink ink = Ink::plain,
               std::string_view attributes = {});

    /// The boxes between these two share a frame.
    void open_group(std::string_view label, Ink ink);
    void close_group() { text_ += "  }\n"; }

    [[nodiscard]] std::string finish() const { return text_ + "}\n"; }

private:
    std::string text_;
    std::size_t groups_ = 0;
};

}  // namespace graft
