#include "engine/persist/saved_search.hpp"

#include <algorithm>
#include <bit>

namespace graft::engine {
namespace {

// The numbers of these are part of the format.
enum class SavedLabel : std::uint8_t { control, type, identity, edge, flag };
enum class SavedTarget : std::uint8_t {
    node,
    nowhere,
    undefined,
    site,
    boolean,
    integer,
    real,
    string,
    big_integer,
    big_real
};

}  // namespace

std::string_view StateWriter::write(const PlainState& state) {
    find_difference(previous_, state, changes_);
    previous_ = state;
    return write_changes(changes_);
}

// Each number is 0 before a new fact, or else 1 more than the number of a known one.
std::string_view StateWriter::write_changes(const PlainState& changes) {
    out_.clear();
    for (const Fact& fact : changes) {
        const auto [known, is_new] = numbers_.try_emplace(fact, numbers_.size());
        out_.put_number(is_new ? 0 : 1 + known->second);
        if (is_new) {
            define(fact);
        }
    }
    return out_.bytes();
}

void StateWriter::define(const Fact& fact) {
    const Vocabulary& vocabulary = translator_.program().vocabulary;
    const auto begin = [&](SavedLabel kind, std::uint64_t subject) {
        out_.put_number(2 * static_cast<unsigned>(kind) + (fact.is_removed ? 1 : 0));
        out_.put_number(subject);
    };
    if (fact.node == Fact::control) {
        begin(SavedLabel::control, fact.label);
    } else if (fact.is_type()) {
        begin(SavedLabel::type, fact.node);
        return put_name(vocabulary.type_name(static_cast<TypeId>(fact.target)));
    } else if (fact.label == Vocabulary::identity_label) {
        begin(SavedLabel::identity, fact.node);
    } else {
        begin(vocabulary.is_flag(fact.label) ? SavedLabel::flag : SavedLabel::edge, fact.node);
        put_name(vocabulary.label_name(fact.label));
    }
    put_target(fact.target);
}

void StateWriter::put_name(const std::string& name) {
    const auto [known, is_new] = names_.try_emplace(name, names_.size());
    out_.put_number(known->second);
    if (is_new) {
        out_.put_bytes(name);
    }
}

void StateWriter::put_target(Word target) {
    const auto put = [&](SavedTarget kind, std::uint64_t number, std::string_view text = {}) {
        out_.put_number(static_cast<unsigned>(kind));
        kind >= SavedTarget::string ? out_.put_bytes(text) : out_.put_number(number);
    };
    if (is_node(target) || tag_of(target) == Tag::label) {
        return put(is_node(target) ? SavedTarget::node : SavedTarget::site, payload_of(target));
    }
    if (tag_of(target) == Tag::special) {
        return put(target == nowhere ? SavedTarget::nowhere : SavedTarget::undefined, 0);
    }
    const Value value = translator_.values().value(target);
    if (const auto* truth = std::get_if<bool>(&value)) {
        put(SavedTarget::boolean, *truth ? 1 : 0);
    } else if (const auto* integer = std::get_if<std::int64_t>(&value)) {
        put(SavedTarget::integer, static_cast<std::uint64_t>(*integer));
    } else if (const auto* real = std::get_if<double>(&value)) {
        put(SavedTarget::real, std::bit_cast<std::uint64_t>(*real));
    } else if (const auto* big = std::get_if<BigNumber>(&value)) {
        put(big->sort == Sort::integer ? SavedTarget::big_integer : SavedTarget::big_real, 0, big->digits);
    } else {
        put(SavedTarget::string, 0, std::get<std::string>(value));
    }
}

const PlainState& StateReader::read(std::string_view bytes) {
    changes_.clear();
    for (RecordReader in(bytes); !in.at_end();) {
        if (const std::uint64_t number = in.number(); number == 0) {
            changes_.push_back(facts_.emplace_back(definition(in)));
        } else if (number <= facts_.size()) {
            changes_.push_back(facts_[number - 1]);
        } else {
            refuse_saved_search();
        }
    }
    std::sort(changes_.begin(), changes_.end());  // The writer may have numbered labels and values differently.
    previous_.swap(state_);
    find_difference(previous_, changes_, state_);
    return state_;
}

Fact StateReader::definition(RecordReader& in) {
    const Vocabulary& vocabulary = translator_.program().vocabulary;
    const std::uint64_t head = in.number();
    Fact fact{.node = static_cast<NodeId>(in.number()), .is_removed = head % 2 == 1};
    try {
        switch (const auto kind = static_cast<SavedLabel>(head / 2)) {
            case SavedLabel::control:
                return {Fact::control, fact.node, target(in)};
            case SavedLabel::type:
                return {fact.node, Fact::type_label, vocabulary.type(name(in)), fact.is_removed};
            case SavedLabel::identity:
                fact.label = Vocabulary::identity_label;
                break;
            default:
                fact.label = vocabulary.label(kind == SavedLabel::flag ? LabelKind::flag : LabelKind::edge, name(in));
        }
    } catch (const std::out_of_range&) {  // The grammar has no such name.
        refuse_saved_search();
    }
    fact.target = target(in);
    return fact;
}

const std::string& StateReader::name(RecordReader& in) {
    const std::uint64_t number = in.number();
    return number == names_.size() ? names_.emplace_back(in.bytes()) : names_.at(number);
}

Word StateReader::target(RecordReader& in) {
    ValueTable& values = translator_.values();
    const auto kind = static_cast<SavedTarget>(in.number());
    if (kind >= SavedTarget::string) {
        const std::string text(in.bytes());
        const Sort sort = kind == SavedTarget::big_integer ? Sort::integer : Sort::real;
        return values.intern(kind == SavedTarget::string ? Value(text) : Value(BigNumber{sort, text}));
    }
    const std::uint64_t number = in.number();
    switch (kind) {
        case SavedTarget::node:
            return static_cast<NodeId>(number);
        case SavedTarget::site:
            return site_word(static_cast<SiteId>(number));
        case SavedTarget::boolean:
            return boolean_word(number != 0);
        case SavedTarget::integer:
            return values.intern(static_cast<std::int64_t>(number));
        case SavedTarget::real:
            return values.intern(std::bit_cast<double>(number));
        default:
            return kind == SavedTarget::nowhere ? nowhere : undefined;
    }
}

}  // namespace graft::engine
