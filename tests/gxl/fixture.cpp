#include "fixture.hpp"

#include <doctest/doctest.h>
#include <zip.h>

#include <algorithm>
#include <cstdlib>
#include <fstream>
#include <pugixml.hpp>
#include <set>
#include <sstream>

namespace graft::test {

namespace {

namespace fs = std::filesystem;

void add_attr(pugi::xml_node parent, const std::string& name, const std::string& value) {
    pugi::xml_node attr = parent.append_child("attr");
    attr.append_attribute("name") = name.c_str();
    attr.append_child("string").text() = value.c_str();
}

template <typename Action>
std::string errors_from(const Action& action) {
    std::string lines;
    try {
        action();
    } catch (const InputError& error) {
        for (const Diagnostic& found : error.diagnostics()) {
            lines += fs::path(found.file).filename().string() + ":" + std::to_string(found.line) + ":" +
                     std::to_string(found.column) + ": " + found.message + "\n";
        }
    }
    return lines;
}

}  // namespace

std::string gxl_of(const std::string& sketch) {
    pugi::xml_document document;
    pugi::xml_node graph = document.append_child("gxl").append_child("graph");
    std::set<std::string> nodes;
    std::istringstream words(sketch);
    for (std::string word; words >> word;) {
        std::ranges::replace(word, '~', ' ');
        if (word.starts_with('@')) {
            add_attr(graph, word.substr(1, word.find('=') - 1), word.substr(word.find('=') + 1));
            continue;
        }
        const std::size_t open = word.find_first_of("[-");
        const std::size_t close = word[open] == '[' ? word.size() - 1 : word.rfind("->");
        const std::string source = word.substr(0, open);
        const std::string target = word[open] == '[' ? source : word.substr(close + 2);
        for (const std::string& id : {source, target}) {
            if (nodes.insert(id).second) {
                graph.append_child("node").append_attribute("id") = id.c_str();
            }
        }
        if (close > open + 1) {
            pugi::xml_node edge = graph.append_child("edge");
            edge.append_attribute("from") = source.c_str();
            edge.append_attribute("to") = target.c_str();
            add_attr(edge, "label", word.substr(open + 1, close - open - 1));
        }
    }
    std::ostringstream text;
    document.save(text, " ");
    return text.str();
}

Files drawn(Files files) {
    for (auto& [path, content] : files) {
        if ((path.ends_with(".gpr") || path.ends_with(".gst") || path.ends_with(".gty")) && !content.starts_with('<')) {
            content = gxl_of(content);
        }
    }
    return files;
}

Folder::Folder() {
    std::string name = (fs::temp_directory_path() / "graft-gxl-XXXXXX").string();
    REQUIRE(mkdtemp(name.data()) != nullptr);
    path_ = name;
}

Folder::~Folder() {
    std::error_code ignored;
    fs::remove_all(path_, ignored);
}

fs::path Folder::write(const std::string& name, const Files& files) const {
    fs::create_directories(path_ / name);
    for (const auto& [path, content] : files) {
        fs::create_directories((path_ / name / path).parent_path());
        std::ofstream(path_ / name / path, std::ios::binary) << content;
    }
    return path_ / name;
}

fs::path Folder::zip(const std::string& name, const Files& files) const {
    zip_t* archive = zip_open((path_ / name).c_str(), ZIP_CREATE, nullptr);
    REQUIRE(archive != nullptr);
    for (const auto& [path, content] : files) {
        zip_source_t* source = zip_source_buffer(archive, content.data(), content.size(), 0);
        REQUIRE(zip_file_add(archive, path.c_str(), source, ZIP_FL_ENC_UTF_8) >= 0);
    }
    REQUIRE(zip_close(archive) == 0);
    return path_ / name;
}

GpsGrammar load(Files files, const GpsOptions& options) {
    files.emplace("start.gst", "");
    return read_gps(Folder().write("test.gps", drawn(files)), options);
}

std::string errors_of(const Files& files, const GpsOptions& options) {
    return errors_from([&] { load(files, options); });
}

std::string errors_at(const fs::path& path) {
    return errors_from([&] { read_gps(path); });
}

}  // namespace graft::test
