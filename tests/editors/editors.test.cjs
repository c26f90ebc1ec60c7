const assert = require("node:assert/strict");
const { spawnSync } = require("node:child_process");
const fs = require("node:fs");
const os = require("node:os");
const path = require("node:path");
const { test } = require("node:test");
const oniguruma = require("vscode-oniguruma");
const textmate = require("vscode-textmate");

const root = path.join(__dirname, "../..");
const extension = path.join(root, "editors/vscode");
const { contributes } = require(path.join(extension, "package.json"));

const grammar = new textmate.Registry({
  onigLib: oniguruma.loadWASM(fs.readFileSync(require.resolve("vscode-oniguruma/release/onig.wasm"))).then(() => oniguruma),
  loadGrammar: async () => require(path.join(extension, contributes.grammars[0].path)),
}).loadGrammar(contributes.grammars[0].scopeName);

/** Each token's text and innermost scope. */
async function tokens(text) {
  const found = [];
  let stack = textmate.INITIAL;
  for (const line of text.split("\n")) {
    const result = (await grammar).tokenizeLine(line, stack);
    stack = result.ruleStack;
    for (const { startIndex, endIndex, scopes } of result.tokens) {
      found.push({ text: line.slice(startIndex, endIndex).trim(), scope: scopes.at(-1).replace(/\.graft$/, "") });
    }
  }
  return found;
}

/** A source text, and the scope of the last token with each of some texts. */
const cases = [
  ["module a.b\nimport \"x.graft\"", { "a.b": "entity.name.namespace", import: "keyword.control.import", "x.graft": "string.quoted.double" }],
  ["/// doc\n// rule r {\n/* a\nrule */ param n = 1.5e3", { "/// doc": "comment.line.documentation", "// rule r {": "comment.line.double-slash", rule: "comment.block", n: "variable.other.constant", "1.5e3": "constant.numeric" }],
  ["abstract type A: B, C { start: part D* in [0..1], n: int(0..7) }", { abstract: "storage.modifier", C: "entity.name.type", start: "variable.other.member", part: "storage.modifier", D: "entity.name.type", in: "keyword.other", int: "support.type", 7: "constant.numeric" }],
  ["open rule post(in b: Box)\ntype T", { post: "entity.name.function", in: "storage.modifier", Box: "entity.name.type", T: "entity.name.type" }],
  ["error e(p) \"{p.n} {{\" policy report\n  when stuck\n{ p.n < 2 }", { "{{": "constant.character.escape", report: "constant.language", stuck: "storage.modifier" }],
  ["rule r \"a {p.meals}\" {}", { meals: "variable.other.member", a: "string.quoted.double" }],
  ["rule r { s == \"{x}\" }", { "{x}": "string.quoted.double" }],
  ["rule r {\n  + p -holds-> f\n}", { "+": "markup.inserted", holds: "entity.other.attribute-name", "->": "keyword.operator.arrow" }],
  ["rule r { forall { - x } }", { "-": "markup.deleted", forall: "keyword.control" }],
  ["rule r { x.n := a + b - 1 }", { "+": "keyword.operator", "-": "keyword.operator", ":=": "keyword.operator" }],
  ["rule r { x.not; type: T; not' == `if }`; größe > 1 }", { not: "variable.other.member", type: "variable.other", "not'": "variable.other", "`if }`": "variable.other", größe: "variable.other" }],
  ["rule r { a -$l[n]-> b; v == count { :T } }", { $l: "variable.other.label", count: "support.function", T: "entity.name.type" }],
  ["recipe d(out p) confluent { loop { go(out p) or stop } }", { confluent: "storage.modifier", loop: "keyword.control", out: "storage.modifier", stop: "entity.name.function" }],
  ["rule r { s == \"a\\qb\n  not x }", { "\\q": "invalid.illegal.escape", not: "keyword.operator.word" }],
];

for (const [source, scopes] of cases) {
  test(source, async () => {
    const found = await tokens(source);
    for (const [text, scope] of Object.entries(scopes)) {
      assert.equal(found.findLast((token) => token.text === text)?.scope, scope, text);
    }
  });
}

function filesBelow(folder) {
  return fs.readdirSync(folder, { withFileTypes: true }).flatMap((entry) =>
    entry.isDirectory() ? filesBelow(path.join(folder, entry.name)) : [path.join(folder, entry.name)]);
}

test("every shipped module is highlighted to its end", async () => {
  const files = ["examples", "semantics"].flatMap((folder) => filesBelow(path.join(root, folder)));
  const modules = files.filter((file) => file.endsWith(".graft"));
  assert.ok(modules.length > 20);
  for (const file of modules) {
    const found = await tokens(fs.readFileSync(file, "utf8") + "\ntype Last");
    assert.deepEqual(found.at(-1), { text: "Last", scope: "entity.name.type" }, file);
    const missed = found.filter(({ text, scope }) => scope.startsWith("invalid") || (scope === "source" && /\w/.test(text)));
    assert.deepEqual(missed, [], file);
  }
});

test("the problem matcher reads graft's diagnostics", (context) => {
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), "graft editors "));
  context.after(() => fs.rmSync(folder, { recursive: true }));
  const file = path.join(folder, "a.graft");
  fs.writeFileSync(file, "type T { n: int }\r\nrule é { t: U }\r\nrule s { t: T; t.m > 0 }\r\n");
  const { pattern } = contributes.problemMatchers[0];
  const problems = spawnSync(process.env.GRAFT, ["explore", file], { encoding: "utf8" }).stderr.split("\n")
    .map((line) => line.match(pattern.regexp)).filter(Boolean)
    .map((match) => [match[pattern.file], match[pattern.line], match[pattern.column], match[pattern.severity]]);
  assert.deepEqual(problems, [[file, "2", "13", "error"], [file, "3", "18", "error"]]);
});

test("the extension starts the language server that the setting names", async () => {
  const { main } = require(path.join(extension, "package.json"));
  let answer;
  // Both of these exist only inside Visual Studio Code.
  const modules = {
    vscode: {
      workspace: {
        getConfiguration: (section) => ({
          get: (key) => contributes.configuration.properties[`${section}.${key}`] && process.env.GRAFT,
        }),
        createFileSystemWatcher: () => ({}),
      },
    },
    "vscode-languageclient/node": {
      LanguageClient: function (name, { command, args }) {
        const request = JSON.stringify({ id: 1, method: "initialize" });
        const input = `Content-Length: ${request.length}\r\n\r\n${request}`;
        this.start = () => (answer = spawnSync(command, args, { input, encoding: "utf8" }).stdout);
      },
    },
  };
  const exported = {};
  new Function("require", "exports", fs.readFileSync(path.join(extension, main), "utf8"))((name) => modules[name], exported);
  await exported.activate({ subscriptions: [] });
  assert.match(answer, /"definitionProvider":true/);
});
