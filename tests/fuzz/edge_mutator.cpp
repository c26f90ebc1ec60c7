// Mutates the graphs of targets/gps.cpp edge by edge. Changes to bytes alone seldom give another well-formed rule.

#include <algorithm>
#include <cstdint>
#include <random>
#include <sstream>
#include <string>
#include <vector>

extern "C" std::size_t LLVMFuzzerMutate(std::uint8_t* data, std::size_t size, std::size_t capacity);

namespace {

struct EdgeLine {
    std::string source;
    std::string target;
    std::string label;
};

EdgeLine edge_of(const std::string& line) {
    EdgeLine edge;
    std::istringstream words(line);
    std::getline(words >> edge.source >> edge.target >> std::ws, edge.label);
    return edge;
}

/// The positions of the lines of one graph's edges, chosen at random.
std::vector<std::size_t> some_graph(const std::vector<std::string>& lines, std::minstd_rand& random) {
    std::vector<std::vector<std::size_t>> graphs;
    std::string file;
    for (std::size_t at = 0; at < lines.size(); ++at) {
        if (lines[at].starts_with("=== ")) {
            file = lines[at];
        } else if (!file.ends_with(".gcp") && !lines[at].starts_with('@') && !edge_of(lines[at]).label.empty()) {
            if (graphs.empty() || graphs.back().back() + 1 != at) {
                graphs.emplace_back();
            }
            graphs.back().push_back(at);
        }
    }
    // Rules tend to come last.
    return graphs.empty() ? std::vector<std::size_t>()
                          : graphs[std::max(random() % graphs.size(), random() % graphs.size())];
}

}  // namespace

extern "C" std::size_t LLVMFuzzerCustomMutator(std::uint8_t* data, std::size_t size, std::size_t capacity,
                                               unsigned seed) {
    std::minstd_rand random(seed);
    std::vector<std::string> lines;
    std::istringstream input(std::string(data, data + size));
    for (std::string line; std::getline(input, line);) {
        lines.push_back(line);
    }
    const std::vector<std::size_t> graph = some_graph(lines, random);
    if (graph.empty() || random() % 4 == 0) {
        return LLVMFuzzerMutate(data, size, capacity);
    }
    const auto any = [&](const auto& items) { return items[random() % items.size()]; };
    static std::vector<EdgeLine> seen(2000, {"a", "a", "del:"});
    const std::size_t at = any(graph);
    EdgeLine edge = seen[random() % seen.size()] = edge_of(lines[at]);
    const EdgeLine other = edge_of(lines[any(graph)]);
    const EdgeLine foreign = any(seen);
    switch (random() % 6) {
        case 0:
            (random() % 2 == 0 ? edge.source : edge.target) = other.target;
            break;
        case 1:
            edge.label = foreign.label.substr(0, foreign.label.find(':') + 1) + edge.label;
            break;
        case 2:
            edge = {};
            break;
        default:
            lines[at] += '\n' + edge.source + ' ' + (foreign.source == foreign.target ? edge.source : other.target) +
                         ' ' + foreign.label;
    }
    if (lines[at].find('\n') == std::string::npos) {
        lines[at] = edge.source + ' ' + edge.target + ' ' + edge.label;
    }
    std::string output;
    for (const std::string& line : lines) {
        output += line.find_first_not_of(' ') == std::string::npos ? "" : line + '\n';
    }
    return output.copy(reinterpret_cast<char*>(data), capacity);
}
