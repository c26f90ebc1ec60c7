#include "random_grammar.hpp"
#include "rules/check.hpp"
#include "rules/printer.hpp"
#include "support.hpp"

namespace graft::testing {
namespace {

void check_round_trip(const Grammar& grammar, std::uint64_t depth) {
    const std::string text = print_grammar(grammar);
    INFO(text);
    const Grammar again = read(text);
    CHECK(print_grammar(again) == text);
    const ExploreOptions options{.threads = 1, .limits = {.max_depth = depth}};
    const Exploration before = explore(Machine(grammar), options);
    const Exploration after = explore(Machine(again), options);
    CHECK(after.states == before.states);
    CHECK(after.actions == before.actions);
    CHECK(after.error_states == before.error_states);
}

std::vector<SourceFile> reference_examples() {
    const SourceFile page = SourceFile::read(GRAFT_SOURCE_DIR "/docs/language.md");
    const std::string_view text = page.text();
    constexpr std::string_view opening = "```graft\n";
    std::vector<SourceFile> examples;
    for (std::size_t start = text.find(opening); start != std::string_view::npos; start = text.find(opening, start)) {
        start += opening.size();
        examples.emplace_back("example" + std::to_string(examples.size()),
                              text.substr(start, text.find("```", start) - start));
    }
    return examples;
}

TEST_CASE("the examples of the reference read, and print to the same state space") {
    const std::vector<SourceFile> examples = reference_examples();
    REQUIRE(examples.size() >= 9);
    for (std::size_t index = 0; index < examples.size(); ++index) {
        std::vector<SourceFile> roots{examples[index]};
        if (roots.front().text().find("\nopen ") != std::string_view::npos) {
            roots.push_back(examples.at(++index));  // It fills the open points.
        }
        check_round_trip(read_modules(roots).grammar, 20);
    }
    CHECK(explored(read_modules({examples.front()}).grammar).states == 15);
}

TEST_CASE("well-kept text prints as it was written") {
    const std::string text = R"(module shop.till

setting algebra = big

abstract type Item { price: int(0..99), sold: flag, `made in`: string? }
type Book: Item { parts: part Item* in [0..1] }
type Till { cash: int, open: bool }

/// Sells an item.
///
/// Its parts go with it.
rule sell(out item: Item) "sell {item.price} {{net}}" by till priority -1 {
    till: Till
    till.open
    not item.sold
    till.cash := (till.cash - 1) * item.price - (2 - item.price)
  + item.sold
    forall { item -(:Book . parts)+-> part: Item; - part }
}

error poor policy report when stuck {
    till: Till
    till.cash < 1 or till.cash > 9 and till.cash % 2 == 0
}
)";

    CHECK(print_grammar(read(text)) == text);
}

TEST_CASE("random grammars print to a fixed point with the same state space") {
    int lively = 0;
    for (unsigned seed = 0; seed < 300; ++seed) {
        CAPTURE(seed);
        const Grammar grammar = random_grammar(seed);
        REQUIRE(check_grammar(grammar).empty());
        check_round_trip(grammar, 2);
        lively += explore(Machine(grammar), {.threads = 1, .limits = {.max_depth = 1}}).states > 1 ? 1 : 0;
    }
    CHECK(lively > 100);
}

}  // namespace
}  // namespace graft::testing
