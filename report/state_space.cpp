#include "graft/report/state_space.hpp"

#include <fmt/compile.h>

#include <algorithm>
#include <boost/algorithm/string/replace.hpp>
#include <istream>
#include <ostream>
#include <utility>
#include <vector>

#include "graft/report/dot.hpp"

namespace graft {
namespace {

/// Formats into a buffer, which is several times faster than formatting into the stream.
class BufferedText {
public:
    explicit BufferedText(std::ostream& out) : out_(out) {}

    template <class Format, class... Arguments>
    void print(const Format& format, const Arguments&... arguments) {
        fmt::format_to(fmt::appender(buffer_), format, arguments...);
        if (buffer_.size() > (1U << 16U)) {
            flush();
        }
    }

    std::ostream& flush() {
        out_.write(buffer_.data(), static_cast<std::streamsize>(buffer_.size()));
        buffer_.clear();
        return out_;
    }

private:
    std::ostream& out_;
    fmt::memory_buffer buffer_;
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
    for (const char character : text) {
        if (character == '&') {
            escaped += "&amp;";
        } else if (character == '<') {
            escaped += "&lt;";
        } else if (character == '>') {
            escaped += "&gt;";
        } else if (character == '\n' || character == '\r' || character == '\t') {
            escaped += fmt::format("&#{};", static_cast<int>(character));
        } else if (static_cast<unsigned char>(character) < ' ') {
            escaped += "\uFFFD";  // XML has no way to write the other control characters.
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
        text_.print(FMT_COMPILE("<?xml version=\"1.0\" encoding=\"UTF-8\" standalone=\"yes\"?>\n"
                                "<gxl xmlns=\"http://www.gupro.de/GXL/gxl-1.0.dtd\">\n"
                                "    <graph role=\"lts\" edgeids=\"false\" edgemode=\"directed\" id=\"{}\">\n"),
                    boost::replace_all_copy(xml_text(name), "\"", "&quot;"));
    }

    void state(StateNumber number, const StateMarks& marks) override {
        declare(number);
        write_marks(*this, number, marks, labels_);
    }

    void transition(StateNumber source, std::string_view label, StateNumber target) override {
        declare(source);
        declare(target);
        text_.print(FMT_COMPILE("        <edge from=\"n{}\" to=\"n{}\">\n"
                                "            <attr name=\"label\">\n"
                                "                <string>{}</string>\n"
                                "            </attr>\n"
                                "        </edge>\n"),
                    source, target, xml_text(label));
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
            text_.print(FMT_COMPILE("        <node id=\"n{}\"/>\n"), state);
        }
    }

    BufferedText text_;
    MarkLabels labels_;
    std::vector<bool> declared_;
};

/// Moves all that a file holds further on, from the back, to make room for `header`.
void prepend(std::iostream& file, const std::string& header) {
    constexpr std::streamoff chunk_size = 1 << 20;
    std::string chunk;
    for (std::streamoff end = file.tellp(); end > 0; end -= chunk_size) {
        const std::streamoff start = std::max<std::streamoff>(end - chunk_size, 0);
        chunk.resize(static_cast<std::size_t>(end - start));
        file.seekg(start).read(chunk.data(), end - start);
        file.seekp(start + std::ssize(header)) << chunk;
    }
    file.seekp(0) << header;
}

class AutStateSpace final : public StateSpaceWriter {
public:
    AutStateSpace(std::iostream& file, MarkLabels labels, AutQuotes quotes)
        : file_(file), text_(file), labels_(std::move(labels)), quotes_(quotes) {}

    void state(StateNumber number, const StateMarks& marks) override {
        states_ = std::max(states_, number + 1);
        if (marks.is_initial) {
            initial_.push_back(number);
        }
        write_marks(*this, number, marks, labels_);
    }

    void transition(StateNumber source, std::string_view label, StateNumber target) override {
        ++transitions_;
        // The format has no escapes.
        label_ = label;
        std::replace_if(
            label_.begin(), label_.end(), [](unsigned char byte) { return byte < ' '; }, ' ');
        if (quotes_ == AutQuotes::always) {
            std::replace(label_.begin(), label_.end(), '"', '\'');
        }
        const std::string_view quote =
            quotes_ == AutQuotes::always || label_.find(',') != std::string::npos ? "\"" : "";
        text_.print(FMT_COMPILE("({},{}{}{},{})\n"), source, quote, label_, quote, target);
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
    AutQuotes quotes_;
    std::string label_;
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
        std::string label = fmt::format("s{}", number);
        for (const std::string_view error : marks.errors) {
            label += fmt::format("\n{}", error);
        }
        text_.print(FMT_COMPILE("  s{} [label={}{}{}{}{}];\n"), number, dot_string(label),
                    marks.is_initial ? ", penwidth=3" : "", marks.is_open ? ", style=dashed" : "",
                    marks.is_final || marks.is_result ? ", peripheries=2" : "",
                    marks.errors.empty() ? "" : ", color=red");
    }

    void transition(StateNumber source, std::string_view label, StateNumber target) override {
        text_.print(FMT_COMPILE("  s{} -> s{} [label={}];\n"), source, target, dot_string(label));
    }

    void finish() override { text_.flush() << "}\n"; }

private:
    BufferedText text_;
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
