#include "report/state_space.hpp"

#include <fmt/compile.h>

#include <algorithm>
#include <boost/algorithm/string/replace.hpp>
#include <istream>
#include <limits>
#include <ostream>
#include <utility>
#include <vector>

#include "base/hash.hpp"
#include "base/utf8.hpp"
#include "report/dot/dot.hpp"

namespace graft {
namespace {

/// Joins texts and numbers in a buffer, which is several times faster than formatting into the stream.
class BufferedText {
public:
    explicit BufferedText(std::ostream& out) : out_(out) {}

    template <class... Parts>
    void print(const Parts&... parts) {
        const std::size_t most = (most_bytes(parts) + ...);
        if (used_ + most > buffer_.size()) {
            flush();
            buffer_.resize(std::max(most, least_buffer_bytes));
        }
        char* next = buffer_.data() + used_;
        ((next = put(next, parts)), ...);
        used_ = static_cast<std::size_t>(next - buffer_.data());
    }

    std::ostream& flush() { return out_.write(buffer_.data(), static_cast<std::streamsize>(std::exchange(used_, 0))); }

private:
    static constexpr std::size_t least_buffer_bytes = 1U << 16U;

    static std::size_t most_bytes(std::string_view text) { return text.size(); }
    static std::size_t most_bytes(StateNumber /*number*/) { return std::numeric_limits<StateNumber>::digits10 + 1; }
    static char* put(char* next, std::string_view text) { return std::ranges::copy(text, next).out; }
    static char* put(char* next, StateNumber number) { return fmt::format_to(next, FMT_COMPILE("{}"), number); }

    std::ostream& out_;
    std::vector<char> buffer_;
    std::size_t used_ = 0;
};

/// Remembers how a format spells the recent labels, since most transitions share a few.
class Spellings {
public:
    explicit Spellings(std::function<std::string(std::string_view)> spell) : spell_(std::move(spell)) {}

    const std::string& of(std::string_view label) {
        Entry& entry = recent_[hash_bytes(label) % entries];
        if (entry.label != label || label.empty()) {
            entry = {std::string(label), spell_(label)};
        }
        return entry.spelling;
    }

private:
    struct Entry {
        std::string label;
        std::string spelling;
    };
    static constexpr std::size_t entries = 4096;

    std::function<std::string(std::string_view)> spell_;
    std::vector<Entry> recent_{entries};
};

void write_marks(StateSpaceWriter& writer, StateNumber state, const StateMarks& marks, const MarkLabels& labels) {
    const auto loop = [&](bool marked, const std::string& label) {
        if (marked && !label.empty()) {
            writer.transition(state, label, state);
        }
    };
    loop(marks.is_result, labels.result);
    loop(marks.is_final, labels.final);
    loop(marks.is_initial, labels.initial);
    loop(marks.is_open, labels.open);
    if (!labels.number.empty()) {
        loop(true, boost::replace_all_copy(labels.number, "#", std::to_string(state)));
    }
    for (const std::string_view error : marks.errors) {
        loop(!labels.error.empty(), labels.error + std::string(error));
    }
}

/// Text for one line of XML. Quotes stay as they are, as in GROOVE's files.
std::string xml_text(std::string_view text) {
    std::string escaped;
    for (const char character : as_xml_characters(text)) {
        if (character == '&') {
            escaped += "&amp;";
        } else if (character == '<') {
            escaped += "&lt;";
        } else if (character == '>') {
            escaped += "&gt;";
        } else if (character == '\n' || character == '\r' || character == '\t') {
            escaped += fmt::format("&#{};", static_cast<int>(character));
        } else {
            escaped += character;
        }
    }
    return escaped;
}

class GxlStateSpace final : public StateSpaceWriter {
public:
    GxlStateSpace(std::ostream& out, std::string_view name, MarkLabels labels)
        : text_(out), labels_(std::move(labels)) {
        text_.print(
            "<?xml version=\"1.0\" encoding=\"UTF-8\" standalone=\"yes\"?>\n"
            "<gxl xmlns=\"http://www.gupro.de/GXL/gxl-1.0.dtd\">\n"
            "    <graph role=\"lts\" edgeids=\"false\" edgemode=\"directed\" id=\"",
            boost::replace_all_copy(xml_text(name), "\"", "&quot;"), "\">\n");
    }

    void state(StateNumber number, const StateMarks& marks) override {
        declare(number);
        write_marks(*this, number, marks, labels_);
    }

    void transition(StateNumber source, std::string_view label, StateNumber target) override {
        declare(source);
        declare(target);
        text_.print("        <edge from=\"n", source, "\" to=\"n", target,
                    "\">\n"
                    "            <attr name=\"label\">\n"
                    "                <string>",
                    spellings_.of(label),
                    "</string>\n"
                    "            </attr>\n"
                    "        </edge>\n");
    }

    void finish() override { text_.flush() << "    </graph>\n</gxl>\n"; }

private:
    /// A node comes before its first edge.
    void declare(StateNumber state) {
        if (state >= declared_.size()) {
            declared_.resize(2 * std::size_t{state} + 1);
        }
        if (!declared_[state]) {
            declared_[state] = true;
            text_.print("        <node id=\"n", state, "\"/>\n");
        }
    }

    BufferedText text_;
    MarkLabels labels_;
    Spellings spellings_{xml_text};
    std::vector<bool> declared_;
};

/// Moves all that a file holds further on, from the back, to make room for `header`.
void prepend(std::iostream& file, const std::string& header) {
    constexpr std::streamoff chunk_size = 1 << 18;
    std::string chunk;
    for (std::streamoff end = file.tellp(); end > 0; end -= chunk_size) {
        const std::streamoff start = std::max<std::streamoff>(end - chunk_size, 0);
        chunk.resize(static_cast<std::size_t>(end - start));
        file.seekg(start).read(chunk.data(), end - start);
        file.seekp(start + std::ssize(header)) << chunk;
    }
    file.seekp(0) << header;
}

/// The format has no escapes. A visible `i` gets brackets, without which it would be read as silent.
std::string aut_text(std::string_view label, AutQuotes quotes, std::string_view silent) {
    std::string text(label == "tau" ? silent : label == "i" && quotes == AutQuotes::always ? "i()" : label);
    std::ranges::replace_if(
        text, [](unsigned char byte) { return byte < ' '; }, ' ');
    if (quotes == AutQuotes::always) {
        std::ranges::replace(text, '"', '\'');
    }
    return quotes == AutQuotes::always || text.find(',') != std::string::npos ? '"' + text + '"' : text;
}

class AutStateSpace final : public StateSpaceWriter {
public:
    AutStateSpace(std::iostream& file, MarkLabels labels, AutQuotes quotes)
        : file_(file),
          text_(file),
          labels_(std::move(labels)),
          spellings_([this, quotes](std::string_view label) { return aut_text(label, quotes, labels_.silent); }) {}

    void state(StateNumber number, const StateMarks& marks) override {
        states_ = std::max(states_, number + 1);
        if (marks.is_initial) {
            initial_.push_back(number);
        }
        write_marks(*this, number, marks, labels_);
    }

    void transition(StateNumber source, std::string_view label, StateNumber target) override {
        ++transitions_;
        text_.print("(", source, ",", spellings_.of(label), ",", target, ")\n");
    }

    void finish() override {
        const bool needs_root = initial_.size() != 1;
        const StateNumber root = needs_root ? states_++ : initial_.front();
        if (needs_root) {
            for (const StateNumber state : initial_) {
                transition(root, "start", state);
            }
        }
        text_.flush();
        prepend(file_, fmt::format("des ({}, {}, {})\n", root, transitions_, states_));
    }

private:
    std::iostream& file_;
    BufferedText text_;
    MarkLabels labels_;
    Spellings spellings_;
    std::vector<StateNumber> initial_;
    StateNumber states_ = 0;
    std::uint64_t transitions_ = 0;
};

class DotStateSpace final : public StateSpaceWriter {
public:
    DotStateSpace(std::ostream& out, std::string_view name) : text_(out) {
        out << "digraph " << dot_string(name) << " {\n";
    }

    void state(StateNumber number, const StateMarks& marks) override {
        std::string errors;
        for (const std::string_view error : marks.errors) {
            errors += fmt::format("\n{}", error);
        }
        // The number goes in after the opening quote.
        text_.print("  s", number, " [label=\"s", number, dot_string(errors).substr(1),
                    marks.is_initial ? ", penwidth=3" : "", marks.is_open ? ", style=dashed" : "",
                    marks.is_final || marks.is_result ? ", peripheries=2" : "",
                    marks.errors.empty() ? "" : ", color=red", "];\n");
    }

    void transition(StateNumber source, std::string_view label, StateNumber target) override {
        text_.print("  s", source, " -> s", target, " [label=", spellings_.of(label), "];\n");
    }

    void finish() override { text_.flush() << "}\n"; }

private:
    BufferedText text_;
    Spellings spellings_{dot_string};
};

}  // namespace

std::unique_ptr<StateSpaceWriter> gxl_writer(std::ostream& out, std::string_view name, MarkLabels labels) {
    return std::make_unique<GxlStateSpace>(out, name, std::move(labels));
}

std::unique_ptr<StateSpaceWriter> aut_writer(std::iostream& file, MarkLabels labels, AutQuotes quotes) {
    return std::make_unique<AutStateSpace>(file, std::move(labels), quotes);
}

std::unique_ptr<StateSpaceWriter> dot_writer(std::ostream& out, std::string_view name) {
    return std::make_unique<DotStateSpace>(out, name);
}

}  // namespace graft
