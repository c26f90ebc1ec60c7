// Starts the page from the scripts and styles that it holds. An import map lets the modules find each other.
{
  const files = Object.entries(JSON.parse(document.getElementById("files").textContent));
  const add = (tag, properties) => document.head.append(Object.assign(document.createElement(tag), properties));
  const imports = {};
  for (const [name, text] of files) {
    if (name.endsWith(".css")) add("style", { textContent: text });
    else imports[`page/${name}`] = `data:text/javascript;charset=utf-8,${encodeURIComponent(text)}`;
  }
  add("script", { type: "importmap", textContent: JSON.stringify({ imports }) });
  // The modules of the languages have added their views by the time that `main` runs.
  const modules = Object.keys(imports).map((name) => `import "${name}";`);
  add("script", { type: "module", textContent: `${modules.join("")} import { main } from "page/main.js"; main();` });
}
