#include "gxl/read/storage/properties.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <boost/locale/encoding_utf.hpp>

#include "base/containers.hpp"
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

namespace {

// clang-format off
constexpr std::array<std::string_view, 28> property_keys{
    "actionPolicy", "algebraFamily", "checkCreatorEdges", "checkDangling", "checkIsomorphism", "commonLabels",
    "controlLabels", "controlProgram", "deadlockPolicy", "explorationStrategy", "grammarVersion", "grooveVersion",
    "location", "loopsAsLabels", "matchInjective", "parallelEdges", "prolog", "remark", "rhsIsNAC", "ruleEnabling",
    "startGraph", "storeOutParameters", "transitionParameters", "typeGraph", "typePolicy", "useStoredNodeIDs",
    "userOperations", "valueOracle"};
/// Keys that earlier or later versions of GROOVE write, and that have no effect in 7.5.3.
constexpr std::array<std::string_view, 14> idle_keys{
    "abstractionLabels", "attributeSupport", "constraintPolicy", "controlName", "ecoreOrdering", "ecoreUseIdentifiers",
    "enableControl", "exploration", "graphProperties", "ignoreRegExp", "showBidirectionalEdges", "subtypes",
    "transitionBrackets", "userSettings"};
// clang-format on

PropertyMap stored_properties(const Store& store, const GpsOptions& options) {
    if (options.properties_file) {
        return parse_property_file(SourceFile::read(*options.properties_file));
    }
    // Early grammars named the file after themselves.
    for (const std::string& path : {std::string("system.properties"), store.name() + ".properties"}) {
        if (store.contains(path)) {
            return parse_property_file(store.read(path));
        }
    }
    return {};
}

class PropertyInterpreter {
public:
    PropertyInterpreter(const Store& store, const GpsOptions& options, Diagnostics& problems)
        : values_(stored_properties(store, options)), unset_{"", store.place()}, problems_(problems) {
        for (const PropertyOverride& change : options.overrides) {
            const std::string value = change.append ? get(change.key).value + " " + change.value : change.value;
            values_[change.key] = {std::string(trimmed(value)), store.place()};
        }
        const std::vector<std::string> known(property_keys.begin(), property_keys.end());
        for (const auto& [key, property] : values_) {
            // Public grammars have leftovers of version control, such as `<<<<<<< .mine`, which GROOVE takes for keys.
            if (is_hyphenated_name(key) && std::ranges::count(known, key) + std::ranges::count(idle_keys, key) == 0 &&
                !property.value.empty()) {
                problems.error(property.place,
                               fmt::format("'{}' is not a grammar property{}", key, did_you_mean(key, known)));
            }
        }
    }

    Properties interpret() {
        Properties result;
        result.settings = settings();
        result.injective = flag("matchInjective", false);
        result.check_dangling = flag("checkDangling", false);
        result.check_creator_edges = flag("checkCreatorEdges", false);
        result.rhs_is_nac = flag("rhsIsNAC", false);
        result.store_out_parameters = flag("storeOutParameters", false);
        result.value_oracle = get("valueOracle").value;
        result.exploration_strategy = get("explorationStrategy").value;
        result.start_graphs = names("startGraph");
        result.control_programs = names("controlProgram");
        result.type_graphs = names("typeGraph");
        if (result.start_graphs.names.empty() && version() < std::vector{3, 2}) {
            result.start_graphs.names = {"start"};
        }
        read_rule_enabling(result);
        read_action_policies(result);
        // In GROOVE 7.5.3, `true` changes only the editor. Later versions have modes that change the semantics.
        if (const std::string& mode = get("parallelEdges").value;
            !mode.empty() && mode != "true" && mode != "false" && mode != "none") {
            complain("parallelEdges", fmt::format("'{}' is not supported: graphs have no parallel edges here", mode));
        }
        if (!get("userOperations").value.empty()) {
            complain("userOperations", "user operations are Java code, which is not supported");
        }
        return result;
    }

private:
    template <typename T>
    using Choices = std::vector<std::pair<std::string_view, T>>;

    [[nodiscard]] const Property& get(std::string_view key) const {
        const auto found = values_.find(key);
        return found == values_.end() ? unset_ : found->second;
    }

    void complain(std::string_view key, std::string_view message) {
        problems_.error(get(key).place, fmt::format("property {}: {}", key, message));
    }

    /// The first choice is the default.
    template <typename T>
    T choose(std::string_view key, std::string_view value, const Choices<T>& choices) {
        std::string expected;
        for (const auto& [name, meaning] : choices) {
            if (value.empty() || value == name) {
                return meaning;
            }
            expected += fmt::format("{}{}", expected.empty() ? "" : ", ", name);
        }
        complain(key, fmt::format("'{}' is not one of {}", value, expected));
        return choices.front().second;
    }

    template <typename T>
    T choose(std::string_view key, const Choices<T>& choices) {
        return choose(key, get(key).value, choices);
    }

    bool flag(std::string_view key, bool fallback) {
        return get(key).value.empty() ? fallback : choose<bool>(key, {{"true", true}, {"false", false}});
    }

    [[nodiscard]] NameList names(std::string_view key) const {
        NameList list{split(get(key).value), get(key).place};
        sort_distinct(list.names);
        return list;
    }

    [[nodiscard]] std::vector<int> version() const {
        std::vector<int> numbers;
        for (const std::string& part : split(get("grammarVersion").value, ".")) {
            numbers.push_back(to_number<int>(part).value_or(0));
        }
        return numbers;
    }

    Settings settings() {
        Settings result;
        result.strict = false;
        result.reals = Reals::tolerant;
        result.symmetry = flag("checkIsomorphism", true);
        result.algebra = algebra();
        result.type_policy = choose<Policy>(
            "typePolicy", {{"error", Policy::stop}, {"off", Policy::ignore}, {"remove", Policy::remove}});
        result.deadlock_policy = choose<Policy>("deadlockPolicy", {{"off", Policy::ignore}, {"error", Policy::report}});
        const std::string& arguments = get("transitionParameters").value;
        // Early versions wrote a number.
        const std::optional<int> number = to_number<int>(arguments);
        result.label_arguments =
            number ? *number != 0
                   : choose<bool>("transitionParameters", {{"some", true}, {"true", true}, {"false", false}});
        return result;
    }

    Algebra algebra() {
        if (get("algebraFamily").value == "term") {
            complain("algebraFamily", "the term algebra is not supported");
            return Algebra::int32;
        }
        return choose<Algebra>("algebraFamily",
                               {{"default", Algebra::int32}, {"big", Algebra::big}, {"point", Algebra::point}});
    }

    void read_rule_enabling(Properties& result) {
        result.rule_enabling_place = get("ruleEnabling").place;
        for (const std::string& entry : split(get("ruleEnabling").value)) {
            if (entry.front() == '+' || entry.front() == '-') {
                result.rule_enabling[entry.substr(1)] = entry.front() == '+';
            } else {
                complain("ruleEnabling", fmt::format("expected +{0} or -{0}", entry));
            }
        }
    }

    void read_action_policies(Properties& result) {
        result.action_policy_place = get("actionPolicy").place;
        for (const std::string& entry : split(get("actionPolicy").value)) {
            const std::size_t colon = entry.find(':');
            if (colon == std::string::npos) {
                complain("actionPolicy", fmt::format("expected RULE:POLICY, not '{}'", entry));
                continue;
            }
            result.action_policies[entry.substr(0, colon)] =
                choose<std::optional<Policy>>("actionPolicy", entry.substr(colon + 1),
                                              {{"error", Policy::stop},
                                               {"off", std::nullopt},
                                               {"silent", Policy::ignore},
                                               {"remove", Policy::remove}});
        }
    }

    PropertyMap values_;
    Property unset_;
    Diagnostics& problems_;
};

}  // namespace

Properties read_properties(const Store& store, const GpsOptions& options, Diagnostics& problems) {
    return PropertyInterpreter(store, options, problems).interpret();
}

}  // namespace graft::groove
