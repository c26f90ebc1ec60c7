#include "semantics/nets/pnml_fields.hpp"

#include <fmt/core.h>

#include <boost/algorithm/string/trim.hpp>

namespace graft::nets {
namespace {

bool is_decoration(std::string_view name) {
    return xml::is_among(name, {"name", "graphics", "toolspecific"});
}

bool is_about_drawing(std::string_view name) {
    return xml::is_among(name, {"orientation", "angle", "displayName", "positionX", "positionY", "nameOffsetX",
                                "nameOffsetY", "markingOffsetX", "markingOffsetY"});
}

}  // namespace

void PnmlProblems::refuse_child(const pugi::xml_node& child) {
    const std::string_view name = xml::name_of(child);
    if (child.type() == pugi::node_element && !is_decoration(name)) {
        const bool is_coloured = name.starts_with("hl") || xml::is_among(name, {"declaration", "condition"});
        add(child, fmt::format("<{}> in <{}> is not supported: it is {}", name, xml::name_of(child.parent()),
                               is_coloured ? "part of a coloured net" : "no part of a place/transition net"));
    }
}

PnmlFields::PnmlFields(const pugi::xml_node& element, PnmlProblems& problems) : element_(element), problems_(problems) {
    for (const pugi::xml_attribute& attribute : element.attributes()) {
        const std::string_view name = attribute.name();
        if (!xml::is_among(name, {"id", "source", "target", "xmlns"}) && name.find(':') == std::string_view::npos) {
            fields_.push_back({name, boost::trim_copy(std::string(attribute.value())), element});
        }
    }
    for (const pugi::xml_node& child : element.children()) {
        if (child.type() == pugi::node_element && !xml::is_named(child, {"graphics", "toolspecific", "arcpath"})) {
            const pugi::xml_node inner = child.find_child([](const pugi::xml_node& part) {
                return xml::is_named(part, {"text", "value"});
            });
            const std::string text = child.attribute("value").value() + xml::text_of(inner.empty() ? child : inner);
            fields_.push_back({xml::name_of(child), boost::trim_copy(text), child});
        }
    }
}

PnmlFields::Field PnmlFields::take(std::string_view name) {
    Field taken{name, "", element_};
    std::erase_if(fields_, [&](Field& field) {
        if (field.name != name) {
            return false;
        }
        if (field.element != element_ && name != "name") {
            for (const pugi::xml_node& part : field.element.children()) {
                if (!xml::is_named(part, {"text", "value"})) {
                    problems_.refuse_child(part);
                }
            }
        }
        if (!taken.text.empty() && field.text != taken.text && name != "name") {
            problems_.add(field.element, fmt::format("this <{}> has a second <{}>", xml::name_of(element_), name));
        }
        taken = field;
        return true;
    });
    return taken;
}

void PnmlFields::require(std::string_view name, xml::Names harmless, std::string_view feature) {
    if (const Field field = take(name); !field.text.empty() && !xml::is_among(field.text, harmless)) {
        problems_.add(field.element,
                      fmt::format("{} are not supported, and the {} here is '{:.40}'", feature, name, field.text));
    }
}

void PnmlFields::refuse_rest(xml::Names ignored) {
    for (const Field& field : fields_) {
        if (is_decoration(field.name) || is_about_drawing(field.name) || xml::is_among(field.name, ignored)) {
            continue;
        }
        if (field.element == element_) {
            problems_.add(element_, fmt::format("the attribute '{}' of <{}> is not supported", field.name,
                                                xml::name_of(element_)));
        } else {
            problems_.refuse_child(field.element);
        }
    }
}

}  // namespace graft::nets
