"""The server of `graft simulate --browser`. tests/page drives its page in browsers."""
import http.client
import json
import re
import signal
import subprocess
import unittest
from typing import Any, Optional
from urllib.parse import urlparse

from harness import COUNTER, GRAFT, LAZY, PHILOSOPHERS, GraftTest

RECIPE = """
type C { n: int }
rule up { c: C; c.n < 4; c.n := c.n + 1 }
recipe twice { up; up }
control { loop { twice } }
start { :C { n = 0 } }
"""


class Browser(GraftTest):
    def serve(self, *arguments: str) -> Any:
        self.server = subprocess.Popen([GRAFT, "simulate", *arguments, "--browser"], cwd=self.folder,
                                       stdout=subprocess.PIPE, encoding="utf-8")
        self.addCleanup(self.stop)
        assert self.server.stdout
        self.address = urlparse(re.findall(r"http://\S+", self.server.stdout.readline())[0])
        self.version = 0
        return self.send("poll")["sides"][0]

    def stop(self) -> None:
        self.server.send_signal(signal.SIGINT)
        self.server.communicate(timeout=60)
        self.assertEqual(self.server.returncode, 0)

    def fetch(self, path: str, body: Optional[str] = None, **headers: str) -> tuple[int, str]:
        connection = http.client.HTTPConnection(self.address.netloc, timeout=120)
        self.addCleanup(connection.close)
        connection.request("GET" if body is None else "POST", path, body, headers)
        response = connection.getresponse()
        return response.status, response.read().decode()

    def send(self, action: str, **more: Any) -> Any:
        message = {"action": action, "version": self.version, **more}
        answer = json.loads(self.fetch("/?" + self.address.query, json.dumps(message))[1])
        self.version = answer["version"]
        return answer

    def act(self, action: str, number: int = 0, side: int = 0) -> Any:
        return self.send(action, number=number, side=side)["sides"][side]

    def test_only_its_own_page_gets_answers(self) -> None:
        self.serve(PHILOSOPHERS)
        own, port = "/?" + self.address.query, self.address.port
        take = json.dumps({"action": "take", "number": 1, "version": self.version})
        self.assertEqual(self.address.hostname, "127.0.0.1")
        self.assertEqual(self.fetch(own)[0], 200)
        self.assertEqual(self.fetch(own, Host=f"localhost:{port}", Origin=f"http://localhost:{port}")[0], 200)
        for body in (None, take):
            for path in ("/", "/?token=", own[:-1], own[:-1] + "x"):
                self.assertEqual(self.fetch(path, body)[0], 403, path)
            for origin in ("http://other.test", "null", "http://127.0.0.1:1"):
                self.assertEqual(self.fetch(own, body, Origin=origin)[0], 403, origin)
            self.assertEqual(self.fetch(own, body, Host=f"other.test:{port}", Origin=f"http://other.test:{port}")[0], 403)
        self.assertEqual(self.fetch(f"/{PHILOSOPHERS}?{self.address.query}")[0], 404)
        self.assertEqual(self.send("poll")["sides"], [None], "no refused request has taken a step")
        self.refuses(["simulate", PHILOSOPHERS, "--browser", "--port", str(port)], "cannot listen")

    def test_bad_messages_get_a_notice(self) -> None:
        self.serve(PHILOSOPHERS)
        self.assertIn("notice", json.loads(self.fetch("/?" + self.address.query, "[nonsense")[1]))
        for action, more in [("take", {"number": 99}), ("take", {"number": -1}), ("take", {"number": 1, "side": 5}),
                             ("visited", {"number": 7}), ("restart", {"number": 1}), ("explain", {"subject": "x"}),
                             ("dance", {})]:
            self.assertIn("notice", self.send(action, **more), action)
        self.assertEqual(self.act("take", 1)["model"]["run"]["length"], 1)
        self.version -= 1
        self.assertEqual(self.act("take", 1)["model"]["run"]["length"], 1, "a click on an outdated list takes no step")

    def test_back_forward_and_the_visited_states(self) -> None:
        self.serve(self.write("c.graft", COUNTER))
        self.assertTrue(self.act("random", 100)["is_final"])
        view = self.act("step", 2)
        self.assertEqual((view["model"]["run"]["length"], view["ahead"]), (2, 3))
        self.assertEqual((view["visited"]["count"], view["visited"]["current"]), (6, 2))
        self.assertEqual(view["visited"]["transitions"], [[n, "up", n + 1] for n in range(5)])
        forward = self.act("step", 4)
        self.assertEqual((forward["ahead"], forward["visited"]["current"]), (1, 4))
        self.act("step", 5)
        self.assertEqual(self.act("step", 4)["model"], forward["model"], "a replay shows what going on has shown")
        self.act("step", 1)
        view = self.act("random", 1)
        self.assertEqual((view["ahead"], view["visited"]["current"]), (0, 2))
        self.act("step", 1)
        self.assertEqual(self.act("take", 1)["model"], view["model"])
        self.assertEqual(self.act("visited", 4)["model"]["run"]["length"], 4)

    def test_a_recipe_is_entered_and_the_run_replays(self) -> None:
        self.assertTrue(self.serve(self.write("r.graft", RECIPE))["enabled"][0]["is_recipe"])
        view = self.act("enter", 1)
        self.assertEqual((view["is_in_recipe"], view["visited"]["current"]), (True, None))
        self.assertEqual(self.send("final")["notice"], "Finish the recipe first.")
        self.assertEqual(self.act("take", 1)["visited"]["current"], 1)
        self.assertEqual(self.send("final")["notice"], "The nearest final state was 1 step away.")
        self.write("run.json", self.send("trace")["text"])
        self.assertTrue(self.report("simulate", "r.graft", "--replay", "run.json")["final"])
        self.assertIn('"command":"simulate"', self.send("page")["text"])

    def test_check_from_here(self) -> None:
        self.serve(LAZY, "--semantics", "rq,qoq")
        self.act("take", 1)
        self.assertEqual(self.act("error")["errors"], ["deadlock"])
        states = self.counts(LAZY, "--semantics", "qoq")[0]
        self.assertEqual(self.send("error", side=1)["notice"], f"No error is reachable from here, in {states} states.")

    def test_a_search_that_a_limit_ends_claims_nothing(self) -> None:
        self.serve(self.write("c.graft", COUNTER), "--set", "limit=50", "--max-states", "10")
        self.assertIn("A random run reached this final state after 50 steps", self.send("final")["notice"])

    def test_a_saved_file_is_loaded_again(self) -> None:
        self.write("limit.graft", "param limit = 5")
        self.serve(self.write("c.graft", COUNTER.replace("param limit = 5", "import limit")))
        self.act("random", 4)
        self.write("limit.graft", "param limit = ")
        answer = self.send("poll")
        self.assertIn("limit.graft:1:", answer["diagnostics"][0])
        self.assertEqual(answer["sides"][0]["model"]["run"]["length"], 4)
        self.write("limit.graft", "param limit = 2")
        answer = self.send("poll")
        self.assertEqual((answer["diagnostics"], answer["sides"][0]["model"]["run"]["length"]), ([], 2))
        self.assertIn("Step 3, 'up', is no longer enabled.", answer["notice"])


if __name__ == "__main__":
    unittest.main()
