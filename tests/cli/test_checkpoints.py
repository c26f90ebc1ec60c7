import gzip
import json
import random
import resource
import signal
import subprocess
import time
import unittest
from pathlib import Path

from harness import COUNTER, ENDLESS, GRAFT, LAZY, PHILOSOPHERS, SECONDS, GraftTest
from long_runs import SAMPLES, essence, status_of, table

STORED = Path(__file__).parent / "checkpoints"


class Checkpoints(GraftTest):
    def start(self, *arguments: str) -> subprocess.Popen[str]:
        """Returns once the run has saved for the first time."""
        run = subprocess.Popen([GRAFT, *arguments, "--checkpoint", "saved"], cwd=self.folder, encoding="utf-8",
                               stdout=subprocess.PIPE, stderr=subprocess.PIPE)
        self.addCleanup(run.communicate)
        self.addCleanup(run.kill)
        while not (self.folder / "saved").exists():
            self.assertIn(run.poll(), (None, 1))
            time.sleep(0.001)
        return run

    def test_every_kind_of_input_resumes_to_the_end_of_an_unbroken_run(self) -> None:
        for name, arguments in SAMPLES.items():
            with self.subTest(name):
                whole = self.any_report("explore", *arguments)
                cut = self.any_report("explore", *arguments, "--checkpoint", name, "--max-states",
                                      str(whole["states"] // 2))
                self.assertFalse(cut["complete"])
                for threads in ("1", "3"):
                    resumed = self.report("explore", *arguments, "--resume", name, "--threads", threads,
                                          status=status_of(whole))
                    self.assertEqual(essence(resumed), essence(whole))
                    self.assertEqual(resumed["resumed_states"], cut["states"])

    def test_a_run_that_is_killed_at_any_moment_resumes(self) -> None:
        command = ["explore", *table(11)]
        whole = self.report(*command, status=1)
        eager = [*command, "--checkpoint-every", "0.002"]
        run = self.start(*eager)
        begin = time.monotonic()
        run.wait(SECONDS)
        duration = time.monotonic() - begin
        moments = random.Random(1)
        resumed_at = set()
        for _ in range(20):
            (self.folder / "saved").unlink()
            run = self.start(*eager)
            time.sleep(moments.random() * duration)
            run.kill()
            run.wait()
            resumed = self.report(*command, "--resume", "saved", "--checkpoint", "saved", status=1)
            self.assertEqual(essence(resumed), essence(whole))
            self.assertEqual(self.files("saved*") + self.files(".saved*"), ["saved"])
            resumed_at.add(resumed["resumed_states"])
        self.assertGreater(len(resumed_at), 2)

    def test_a_signal_saves_the_search(self) -> None:
        command = ["explore", self.write("counter.graft", COUNTER), *ENDLESS]
        for number in (signal.SIGINT, signal.SIGTERM):
            run = self.start(*command, "--checkpoint-every", "1000")
            run.send_signal(number)
            text = run.communicate(timeout=SECONDS)[0]
            self.assertEqual(run.returncode, 3)
            self.assertIn("--resume saved", text)
            states = int(text.split()[1])
            resumed = self.report(*command, "--resume", "saved", "--max-states", str(states + 10), status=3)
            self.assertEqual((resumed["resumed_states"], resumed["transitions"]), (states, states + 9))
            (self.folder / "saved").unlink()

    def test_one_file_holds_all_searches_of_a_comparison(self) -> None:
        command = ["compare", LAZY, "--semantics", "rq,qoq"]
        whole = self.report(*command, status=1)
        self.report(*command, "--checkpoint", "saved", "--max-states", "10", status=3)
        self.any_report(*command, "--checkpoint", "saved", "--resume", "saved", "--max-states", "60")
        resumed = self.report(*command, "--resume", "saved", status=1)
        self.assertEqual(essence(resumed), essence(whole))
        self.assertEqual([result["resumed_states"] for result in resumed["results"].values()],
                         [whole["results"]["rq"]["states"], 60])
        self.refuses(["compare", LAZY, "--semantics", "rq,dscoop", "--resume", "saved"], "another grammar")
        self.refuses(["explore", LAZY, "--semantics", "rq", "--resume", "saved"], "another command")

    def test_a_search_that_was_not_reduced_goes_on_without_reduction(self) -> None:
        command = ["compare", *table(5), "--semantics", "interaction,interaction.global"]
        whole = self.any_report(*command, "--without", "reduction")
        self.any_report(*command, "--without", "reduction", "--checkpoint", "saved", "--max-states", "10")
        self.assertEqual(essence(self.any_report(*command, "--resume", "saved")), essence(whole))

    def test_check_resumes_whatever_was_saved_without_reduction(self) -> None:
        model = "examples/promela/pipeline.pml"
        whole = self.any_report("check", model, "--no-claims", "--without", "reduction")
        for saving in (["explore", "--max-states", "5"], ["check", "--no-claims", "--max-depth", "2"]):
            (self.folder / "saved").unlink(missing_ok=True)
            self.graft(*saving, model, "--checkpoint", "saved", status=3)
            resumed = self.any_report("check", model, "--no-claims", "--resume", "saved")
            self.assertEqual((resumed["holds"], resumed["states"]), (whole["holds"], whole["states"]))

    def test_a_reduced_search_is_not_resumed_without_reduction(self) -> None:
        command = ["check", "examples/promela/pipeline.pml", "--no-claims"]
        self.graft(*command, "--checkpoint", "saved", "--max-states", "5", status=3)
        self.refuses([*command, "--resume", "saved", "--without", "reduction"], "saved: error", "add no --without")

    def test_a_search_that_cannot_be_saved_says_so(self) -> None:
        for command in (["check", PHILOSOPHERS, "--strategy", "random"],
                        ["compare", "--search", "--semantics", "rq,qoq"]):
            self.refuses([*command, "--checkpoint", "saved"], "works in one run of one process")

    def test_an_unbounded_net_stays_unbounded(self) -> None:
        for options in (["--checkpoint", "saved"], ["--resume", "saved"]):
            report = self.report("explore", "examples/nets/producer.pnml", *options, status=1)
            self.assertEqual((report["stop_reason"], report["errors"][0]["rule"]), ("unbounded", "unbounded"))

    def test_a_model_may_move_and_gain_comments(self) -> None:
        for model in (PHILOSOPHERS, "examples/promela/pipeline.pml"):
            self.graft("explore", model, "--checkpoint", "saved", "--max-states", "2", status=3)
            copy = self.write(Path(model).name, self.read(model).replace("/// A ", "/// Any ") + "// A note.\n")
            self.assertEqual(essence(self.any_report("explore", copy, "--resume", "saved")),
                             essence(self.any_report("explore", model)))

    def test_another_model_is_refused(self) -> None:
        model = self.write("counter.graft", COUNTER)
        self.graft("explore", model, "--checkpoint", "saved", "--max-states", "2", status=3)
        self.refuses(["explore", model, "--resume", "saved", "--set", "limit=7"], "saved", "another grammar", "< 7")
        self.refuses(["explore", model, "--resume", "missing"], "missing", "no such checkpoint")
        self.refuses(["explore", model, "--resume", model], "not a checkpoint")

    def test_damage_anywhere_is_refused(self) -> None:
        self.graft("explore", *table(4), "--checkpoint", "saved", "--max-states", "20", status=3)
        whole = (self.folder / "saved").read_bytes()
        places = [*range(0, len(whole), len(whole) // 10), 17, 20, 28, len(whole) - 30, len(whole) - 1]
        damaged = [whole[:place] for place in places[::2]] + [whole + b"\0"]
        damaged += [whole[:place] + bytes([whole[place] ^ 1]) + whole[place + 1:] for place in places]
        for content in damaged:
            (self.folder / "damaged").write_bytes(content)
            self.refuses(["explore", *table(4), "--resume", "damaged"], "damaged: error")

    def test_no_earlier_file_is_lost(self) -> None:
        self.graft("explore", *table(4), "--checkpoint", "saved", "--max-states", "20", status=3)
        run = self.graft("explore", *table(4), "--checkpoint", "saved", "--max-states", "2", status=3)
        self.assertIn("kept as saved.1", run.stderr)
        self.assertEqual(self.report("explore", *table(4), "--resume", "saved.1", status=1)["resumed_states"], 20)
        self.refuses(["explore", PHILOSOPHERS, "--checkpoint", PHILOSOPHERS], "no output replaces an input")
        self.refuses(["explore", PHILOSOPHERS, "--checkpoint", "nowhere/saved"], "cannot write here")

    def test_a_full_disk_costs_neither_the_search_nor_the_last_checkpoint(self) -> None:
        model = self.write("counter.graft", COUNTER)
        command = ["explore", model, "--set", "limit=5000"]
        run = subprocess.run([GRAFT, *command, "--checkpoint", "saved", "--max-states", "4000"], cwd=self.folder,
                             capture_output=True, encoding="utf-8", timeout=SECONDS, check=False,
                             preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (2000, 2000)))
        self.assertEqual((run.returncode, run.stdout.split()[1]), (3, "4000"))
        self.assertIn("the end of this search is not in saved: cannot write here", run.stdout)
        self.assertEqual(self.files("saved*"), ["saved"])
        self.assertEqual(self.report(*command, "--resume", "saved")["states"], 5001)

    def test_what_needs_all_transitions_is_refused(self) -> None:
        self.refuses(["explore", PHILOSOPHERS, "--checkpoint", "saved", "--out", "all.aut"], "--out all.aut")
        self.refuses(["compare", LAZY, "--semantics", "rq,qoq", "--behaviour", "--checkpoint", "saved"], "--behaviour")
        self.assertEqual(self.files("saved*"), [])

    def test_the_states_do_not_depend_on_how_keys_are_made(self) -> None:
        plain = ["--without", "all"]
        for name, arguments in SAMPLES.items():
            whole = self.any_report("explore", *arguments)
            for saving, resuming in ((plain, []), ([], plain)) if name not in ("scoop", "pi") else ():
                with self.subTest(name, saving=saving):
                    cut = self.any_report("explore", *arguments, *saving, "--checkpoint", name, "--max-states",
                                          str(whole["states"] // 2))
                    resumed = self.any_report("explore", *arguments, *resuming, "--resume", name)
                    self.assertEqual((essence(resumed), resumed["resumed_states"]), (essence(whole), cut["states"]))

    def test_start_nodes_that_rules_delete_are_recognised_under_other_keys(self) -> None:
        items = "; ".join(f":Item {{ n = {n} }}" for n in range(100))
        model = self.write("items.graft", f"type Item {{ n: int }}\nrule drop {{ - i: Item; i.n < 5 }}\nstart {{ {items} }}")
        for symmetry in ("symmetry=true", "symmetry=false"):
            for saving, resuming in (([], []), (["--without", "all"], []), ([], ["--without", "all"])):
                self.report("explore", model, "--set", symmetry, *saving, "--checkpoint", "saved", "--max-states", "20", status=3)
                self.assertEqual(self.counts(model, "--set", symmetry, *resuming, "--resume", "saved"), (32, 80))

    def test_no_file_beside_the_checkpoint_is_replaced(self) -> None:
        for name in ("saved.part", ".saved.graft-part"):
            self.write(name, "Notes.\n")
        self.graft("explore", *table(4), "--checkpoint", "saved", status=1)
        self.assertEqual([self.read("saved.part"), self.read(".saved.graft-part")], ["Notes.\n"] * 2)

    def stored(self, file: Path) -> str:
        (self.folder / "stored").write_bytes(gzip.decompress(file.read_bytes()))
        return "stored"

    def test_the_checkpoints_of_earlier_releases_resume_from_their_states(self) -> None:
        """`expected.json` has what the release that wrote each file found in an unbroken run."""
        for folder in sorted(STORED.iterdir()):
            for name, expected in json.loads((folder / "expected.json").read_text()).items():
                with self.subTest(name, version=folder.name):
                    # Where there is no input, the report is about the stored model.
                    arguments = SAMPLES.get(name, ["examples/river.graft"])
                    resumed = self.any_report("explore", *arguments, "--resume", self.stored(folder / f"{name}.gz"))
                    found = {**essence(resumed), "resumed_states": resumed["resumed_states"]}
                    self.assertEqual(json.loads(json.dumps(found)), expected)
                    if name not in SAMPLES:
                        self.assertIn("the stored model", " ".join(resumed["assumptions"]))

    def test_check_resumes_a_checkpoint_of_version_1(self) -> None:
        expected = json.loads((STORED / "1/expected.json").read_text())["interaction"]
        resumed = self.any_report("check", *SAMPLES["interaction"], "--resume", self.stored(STORED / "1/interaction.gz"))
        self.assertEqual(resumed["states"], expected["states"])

    def test_a_checkpoint_of_version_1_keeps_its_meaning_when_it_is_saved_again(self) -> None:
        expected = json.loads((STORED / "1/expected.json").read_text())["wrapping"]
        command = ["explore", "examples/river.graft", "--checkpoint", "stored", "--resume", "stored"]
        self.stored(STORED / "1/wrapping.gz")
        self.report(*command, "--max-states", str(expected["resumed_states"] + 1), status=3)
        self.assertEqual(self.any_report(*command)["states"], expected["states"])


if __name__ == "__main__":
    unittest.main()
