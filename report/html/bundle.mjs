// bundle.mjs FOLDER GRAPHVIZ OUTPUT joins the page in FOLDER and Graphviz, as a string in a C++ file.
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";

const [folder, graphviz, output] = process.argv.slice(2);
const read = (name) => readFileSync(join(folder, name));

// An import map lets the modules find each other without files of their own.
const imports = {};
for (const name of readdirSync(folder)
  .filter((file) => file.endsWith(".js"))
  .sort()) {
  imports[`page/${name}`] = `data:text/javascript;base64,${read(name).toString("base64")}`;
}
const parts = {
  STYLES: readdirSync(folder)
    .filter((file) => file.endsWith(".css"))
    .sort()
    .map(read)
    .join("\n"),
  IMPORTS: JSON.stringify({ imports }, null, 1),
  GRAPHVIZ: gzipSync(readFileSync(graphviz))
    .toString("base64")
    .replace(/.{120}/g, "$&\n"),
};
const page = read("page.html")
  .toString()
  .replace(/@(STYLES|IMPORTS|GRAPHVIZ)@/g, (_, name) => parts[name]);
writeFileSync(
  output,
  `#include <string_view>

namespace graft::html {
constexpr const char* page_text = R"page(${page})page";
std::string_view page_template() { return page_text; }
}
`,
);
