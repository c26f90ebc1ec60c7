#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/xml.hpp"

namespace graft::nets {

/// The errors in one PNML file.
class PnmlProblems {
public:
    explicit PnmlProblems(const SourceFile& file) : file_(file) { problems_.add_source(file); }

    [[nodiscard]] Place place_of(const pugi::xml_node& element) const {
        return file_.place_at(xml::offset_of(element));
    }
    void add(const pugi::xml_node& element, std::string message) {
        problems_.error(place_of(element), std::move(message));
    }
    /// For a child that graft has no use for. Names, graphics and the notes of tools pass.
    void refuse_child(const pugi::xml_node& child);
    void throw_if_any() const { problems_.throw_if_any(); }

private:
    /// A generated net may repeat one mistake a million times.
    static constexpr std::size_t most_errors = 20;

    const SourceFile& file_;
    Diagnostics problems_{most_errors};
};

/// What a place, transition or arc says about itself, in any of the ways that tools have for it: `weight="2"`,
/// `<weight value="2"/>`, `<weight>2</weight>`, or with the 2 in a `<text>` or `<value>`.
class PnmlFields {
public:
    struct Field {
        std::string_view name;
        std::string text;        ///< Trimmed.
        pugi::xml_node element;  ///< For an XML attribute, its owner.
    };

    PnmlFields(const pugi::xml_node& element, PnmlProblems& problems);

    /// Removes the field of that name. Its text is empty if there is none.
    Field take(std::string_view name);
    /// Takes a field that changes the net's behaviour unless it has one of the `harmless` values.
    void require(std::string_view name, xml::Names harmless, std::string_view feature);
    /// Refuses the fields that are left, except those about the drawing and the `ignored` ones. To skip a field that
    /// graft does not know might give another net's answers.
    void refuse_rest(xml::Names ignored = {});

private:
    pugi::xml_node element_;
    PnmlProblems& problems_;
    std::vector<Field> fields_;
};

}  // namespace graft::nets
