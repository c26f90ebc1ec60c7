"""`graft lsp` at the level of its protocol. tests/editors drives it through Neovim."""
import json
import random
import subprocess
import unittest
from pathlib import Path
from typing import Any
from urllib.parse import unquote, urlparse

from harness import GRAFT, ROOT, GraftTest

BASE = """module base
/// Anything with a name.
abstract type Thing { name: string }
open pattern ready(t: Thing)
"""
MODEL = """import base
/// How many meals there are.
param limit = 2
type Phil: Thing {
    /// The fork that is taken first.
    left: Fork
    meals: int, `has-seat`: flag
}
type Fork { left: Phil?, clean: flag }
pattern ready(t: Thing) { t.name != "😀é"; t.name != "" }
/// Takes a fork.
rule take(p)
    priority 1
{
    p: Phil -left-> f: Fork
    ready(p); p.meals < limit; p.left.clean
    forall { q: Fork; + q.clean }
    forall { q: Phil; q.meals > 0; + q.`has-seat` }
}
recipe dine { take(out who); take(who) }
start { a: Phil { left = b, meals = 0, name = "a" }; b: Fork }
"""


class Client:
    def __init__(self) -> None:
        self.process = subprocess.Popen([GRAFT, "lsp"], stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        assert self.process.stdin and self.process.stdout
        self.input, self.output = self.process.stdin, self.process.stdout
        self.problems: dict[str, Any] = {}

    def write(self, body: bytes) -> None:
        self.input.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
        self.input.flush()

    def notify(self, method: str, parameters: Any = None, **more: Any) -> None:
        self.write(json.dumps({"jsonrpc": "2.0", "method": method, "params": parameters, **more}).encode())

    def receive(self) -> Any:
        length = int(self.output.readline().split(b":")[1])
        self.output.readline()
        message = json.loads(self.output.read(length))
        if message.get("method") == "textDocument/publishDiagnostics":
            self.problems[message["params"]["uri"]] = message["params"]["diagnostics"]
        return message

    def request(self, method: str, parameters: Any = None) -> Any:
        self.notify(method, parameters, id=1)
        while "id" not in (message := self.receive()):
            pass
        return message


class LanguageServer(GraftTest):
    def setUp(self) -> None:
        super().setUp()
        self.client = Client()
        self.addCleanup(self.client.process.__exit__, None, None, None)
        self.client.request("initialize", {"capabilities": {}})
        self.write("base.graft", BASE)
        self.uri = (self.folder / "model.graft").as_uri()
        self.text = ""

    def await_problems(self) -> list[tuple[int, int, int, str]]:
        self.client.problems.pop(self.uri, None)
        while self.uri not in self.client.problems:
            self.client.receive()
        return [(each["range"]["start"]["line"], each["range"]["start"]["character"], each["range"]["end"]["character"],
                 each["message"]) for each in self.client.problems[self.uri]]

    def open(self, text: str) -> list[tuple[int, int, int, str]]:
        self.text = text
        self.client.notify("textDocument/didOpen", {"textDocument": {"uri": self.uri, "version": 1, "text": text}})
        return self.await_problems()

    def ask(self, method: str, offset: int) -> Any:
        lines = self.text[:offset].split("\n")
        position = {"line": len(lines) - 1, "character": len(lines[-1].encode("utf-16-le")) // 2}
        answer = self.client.request("textDocument/" + method, {"textDocument": {"uri": self.uri}, "position": position})
        self.assertIn("result", answer, (self.text, offset))
        return answer["result"]

    def at(self, method: str, marked: str) -> Any:
        """`marked` is a piece of the text, with | for the cursor."""
        return self.ask(method, self.text.index(marked.replace("|", "")) + marked.index("|"))

    def definitions(self, marked: str) -> list[str]:
        """Each file's name and the text from the definition on."""
        found = []
        for location in self.at("definition", marked):
            path, start = Path(unquote(urlparse(location["uri"]).path)), location["range"]["start"]
            text = self.text if location["uri"] == self.uri else path.read_text(encoding="utf-8")
            found.append(f"{path.stem}: " + text.splitlines()[start["line"]][start["character"]:][:11])
        return found

    def completions(self, ending: str) -> list[str]:
        self.open(MODEL + ending)
        return [item["label"] for item in self.ask("completion", len(self.text))]

    def test_problems_follow_the_unsaved_text(self) -> None:
        self.assertEqual(self.open(MODEL), [])
        for text in (MODEL, "\ufeff" + MODEL.replace("\n", "\r\n")):
            self.assertEqual(self.open(text.replace('t.name != ""', 't.nane != ""')),
                             [(9, 45, 49, f"'{type}' has no field 'nane'; did you mean 'name'?")
                              for type in ("Phil", "Thing")])
        self.assertIn("binary data", self.open("type A\0")[0][3])
        self.open("type A { n: int }\nrule r { forall { a: A; a.n > 0 } }")
        self.assertEqual([each["severity"] for each in self.client.problems[self.uri]], [2])

    def test_an_error_in_an_import_stands_at_the_import_until_it_is_saved_mended(self) -> None:
        self.write("base.graft", BASE + "type Odd: Nothing")
        [(line, begin, end, message)] = self.open(MODEL)
        self.assertEqual((line, begin, end), (0, 7, 11))
        self.assertIn("base.graft:5:11: unknown type 'Nothing'", message)
        self.write("base.graft", BASE)
        self.client.notify("textDocument/didSave", {"textDocument": {"uri": (self.folder / "base.graft").as_uri()}})
        self.assertEqual(self.await_problems(), [])

    def test_the_shipped_modules_have_no_problem(self) -> None:
        for path in sorted((ROOT / "semantics").rglob("*.graft")):
            self.uri = path.as_uri()
            self.assertEqual(self.open(path.read_text(encoding="utf-8")), [], path)

    def test_definitions(self) -> None:
        self.open(MODEL)
        for marked, wanted in {
            "import ba|se": ["base: base"],
            "Phil: Thing| {": ["base: Thing { nam"],
            "f: F|ork": ["model: Fork { left"],
            "-l|eft->": ["model: left: Fork"],
            "p.left.c|lean": ["model: clean: flag"],
            "{ l|eft = b": ["model: left: Fork"],
            "left = |b": ["model: b: Fork }"],
            "é\"; t.|name": ["base: name: strin"],
            "; |p.meals": ["model: p: Phil -le"],
            "|q.meals": ["model: q: Phil; q."],
            "q.`has|-seat`": ["model: `has-seat`:"],
            "< |limit": ["model: limit = 2"],
            "re|ady(p)": ["model: ready(t: Th", "base: ready(t: Th"],
            "t|ake(who)": ["model: take(p)"],
            "take(w|ho)": ["model: who); take("],
            "for|all": [],
        }.items():
            self.assertEqual(self.definitions(marked), wanted, marked)

    def test_a_definition_in_a_shipped_module(self) -> None:
        self.open("import scoop.qoq\nerror busy { h: Handler }")
        [found] = self.definitions("H|andler")[:1]
        self.assertRegex(found, r"^scoop\.\w+: Handler")

    def test_functions_and_enumerations(self) -> None:
        self.assertEqual(self.open("enum Side { up, down }\n/// Twice.\ndef double(n: int): int = if n < 0\n"
                                   "    then 0 else n + n\ntype A { n: int, side: Side }\n"
                                   "rule r { a: A; a.side == up; a.n := double(a.n) }"), [])
        self.assertEqual(self.definitions("== u|p"), ["model: up, down }"])
        self.assertEqual(self.definitions("else |n"), ["model: n: int): in"])
        self.assertIn("def double(n: int): int\n```\nTwice.", self.at("hover", "d|ouble(a")["contents"]["value"])

    def test_hover(self) -> None:
        self.open(MODEL)
        for marked, signature, comment in [("p.l|eft", "Phil.left: Fork", "The fork that is taken first."),
                                           ("-> |f", "f: Fork", ""),
                                           ("< l|imit", "param limit = 2", "How many meals there are."),
                                           ("t|ake(who)", "rule take(p)\n    priority 1", "Takes a fork."),
                                           (": T|hing", "abstract type Thing { name: string }", "Anything with a name.")]:
            self.assertEqual(self.at("hover", marked)["contents"]["value"], f"```graft\n{signature}\n```\n{comment}\n")

    def test_completion_in_unfinished_text(self) -> None:
        fields = ["left", "meals", "`has-seat`", "name"]
        self.assertEqual(self.completions("rule r { x: Phil; x."), fields)
        self.assertEqual(self.completions("rule r { x: Phil\n x.left.c"), ["left", "clean"])
        self.assertEqual(self.completions("rule r { x: Phil -"), fields)
        self.assertEqual(self.completions("rule r { + x: Fork { "), ["left", "clean"])
        self.assertEqual(self.completions("rule r { x: ")[:3], ["Phil", "Fork", "Thing"])
        self.assertEqual(self.completions("rule r { x, y: Phil\n ")[:4], ["x", "y", "limit", "ready"])
        self.assertEqual(self.completions("control { loop { ")[:3], ["limit", "take", "dine"])
        self.assertIn("recipe", self.completions("re"))
        self.assertIn("scoop.qoq", self.completions("import scoop."))
        self.assertEqual(self.completions("// x."), [])

    def test_outline(self) -> None:
        self.open(MODEL)
        outline = self.ask("documentSymbol", 0)
        self.assertEqual([each["name"] for each in outline], ["limit", "Phil", "Fork", "ready", "take", "dine", "start"])
        self.assertEqual([each["name"] for each in outline[1]["children"]], ["left", "meals", "has-seat"])
        self.assertEqual([outline[4]["range"][end]["line"] for end in ("start", "end")], [11, 18])

    def test_any_half_typed_text_gets_answers(self) -> None:
        generator = random.Random(1)
        for _ in range(60):
            begin, end = sorted(generator.choices(range(len(MODEL)), k=2))
            self.open(generator.choice([MODEL[:begin], MODEL[:begin] + MODEL[end:], MODEL[begin:end]]))
            self.ask("documentSymbol", 0)
            for offset in (0, len(self.text), *generator.choices(range(len(self.text) + 1), k=3)):
                self.ask("completion", offset)
                self.ask("definition", offset)

    def test_bad_messages_get_errors_and_the_server_goes_on(self) -> None:
        self.client.write(b"{nonsense")
        self.assertEqual(self.client.receive()["error"]["code"], -32700)
        self.assertEqual(self.client.request("textDocument/rename")["error"]["code"], -32601)
        self.assertEqual(self.client.request("textDocument/hover", {})["error"]["code"], -32602)
        self.assertIsNone(self.client.request("shutdown")["result"])
        self.client.notify("exit")
        self.assertEqual(self.client.process.wait(), 0)


if __name__ == "__main__":
    unittest.main()
