#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

#include "graft/rules/source.hpp"

namespace graft::interaction {

struct Token {
    enum class Kind : std::uint8_t { identifier, number, fixed, end };

    Kind kind = Kind::end;  ///< Keywords and punctuation are `fixed`.
    std::string_view text;
    std::size_t offset = 0;
};

/// The tokens of a `.is` file, one at a time. Everything here throws `InputError`.
class Tokens {
public:
    explicit Tokens(const SourceFile& source) : source_(source) { take(); }

    [[nodiscard]] const Token& next() const { return next_; }
    Token take();

    /// Takes this keyword or punctuation if it comes next.
    bool accept(std::string_view text);
    void expect(std::string_view text);
    Token expect_identifier(std::string_view what);

    [[noreturn]] void fail(std::size_t offset, std::string message) const;
    [[noreturn]] void fail_expecting(std::string_view what) const;

private:
    void skip_blanks();
    [[nodiscard]] Token scan() const;

    const SourceFile& source_;
    std::size_t position_ = 0;
    Token next_;
};

}  // namespace graft::interaction
