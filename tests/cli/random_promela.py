"""Small random Promela models that use every kind of statement."""
import random

DECLARATIONS = """
mtype = { red, green };
typedef Pair { bit low; byte part[2] = 1 };
byte x, a[3];
bit flag;
short wide = 32766;
unsigned narrow : 2;
Pair pair;
chan box = [2] of { mtype, byte };
chan door = [0] of { mtype, byte };
chan link[2] = [1] of { mtype, byte };
chan post = [1] of { chan };
inline bump(v) { v = (v + 1) % 3 }
"""


class Generator:
    def __init__(self, seed: int) -> None:
        self.random = random.Random(seed)
        self.labels = 0
        # A model keeps to a few features, so that they meet.
        self.variables = ["i", *self.random.sample(["x", "flag", "narrow", "pair.low", "a[#]", "own[# % 2]",
                                                    "pair.part[# % 2]"], 2)]
        self.channels = self.random.sample(["box", "door", "link[i % 2]", "c", "c"], 2)

    def pick(self, *choices: str) -> str:
        return self.random.choice(choices)

    def variable(self) -> str:
        return self.pick(*self.variables).replace("#", self.pick("i % 3", "x % 3", "1", "_pid % 3"))

    def number(self) -> str:
        return self.pick("0", "1", "2", self.variable(), f"({self.variable()} + 1) % 3",
                         f"({self.comparison()} -> 2 : {self.variable()})", f"({self.variable()} ^ 1) & 1")

    def comparison(self) -> str:
        left = self.pick(self.variable(), self.variable(), self.variable(), "_nr_pr", "len(box)", "-i / 2 + 1")
        return f"{left} {self.pick('==', '!=', '<', '>=', '<=')} {self.pick('0', '1', '2', self.variable())}"

    def condition(self) -> str:
        return self.pick(self.comparison(), self.comparison(), f"{self.comparison()} && {self.comparison()}",
                         f"!({self.comparison()}) || {self.comparison()}", "i < 1 || a[(i - 1) % 3] == 0",
                         self.pick("nfull(box)", "empty(c)", "box?[red, _]", "box??[green, eval(i)]", "timeout"))

    def action(self) -> str:
        return self.pick(f"{self.variable()} = {self.number()}", f"{self.variable()} = {self.number()}",
                         f"bump({self.variable()})", self.pick("flag--", "narrow++", "wide = wide % 2 + 32767"),
                         'printf("%d\\n", i)', "assert(x < 4)", "skip")

    def communication(self) -> str:
        channel = self.pick(*self.channels)
        is_buffered = channel not in ("door", "c")
        if self.random.random() < 0.5:
            return f"{channel}{self.pick('!', '!', '!!' if is_buffered else '!')}{self.pick('red', 'green')}, {self.number()}"
        # Spin cannot take back a receive that truncates its value or changes the index of its channel.
        target = self.pick("x", "a[i % 3]", "own[1]", "x" if "i" in channel else "i")
        fields = f"{self.pick('red', 'green', '_', '_')}, {self.pick(target, '_', 'eval(i)')}"
        return channel + self.pick(f"?{fields}", f"?{fields}", *[f"??{fields}", f"?<{fields}>"] * is_buffered)

    def options(self, depth: int, in_d_step: bool, last: str = "") -> str:
        options = [f"{self.comparison() if in_d_step else self.simple()}; {self.sequence(depth, in_d_step)}"
                   for _ in range(self.random.randint(1, 2))]
        if in_d_step or self.random.random() < 0.5:
            options.insert(self.random.randint(0, len(options)), f"else -> {self.action()}{last}")
        elif last:
            options.append(self.pick("break", f"{self.comparison()}{last}"))
        return "".join(f"\n:: {option}" for option in options)

    def simple(self) -> str:
        return self.pick(self.action(), self.condition(), self.communication())

    def statement(self, depth: int, in_d_step: bool) -> str:
        kind = self.random.randrange(12) if depth > 0 else 11
        if kind < 2:
            return f"if {self.options(depth - 1, in_d_step)}\nfi"
        if kind == 2:
            return f"for (k{depth} : 0 .. 1) {{ {self.sequence(depth - 1, in_d_step)} }}"
        if in_d_step:
            return self.action()
        if kind == 3 and depth == 2:
            return f"do {self.options(depth - 1, False, '; break')}\nod"
        if kind in (4, 5):
            return f"{self.pick('atomic', 'atomic', '')} {{ {self.sequence(depth - 1, False, 3)} }}"
        if kind == 9:
            return f"atomic {{ if :: door!red, i :: {self.simple()} fi{self.pick('', '; ' + self.simple())} }}"
        if kind == 6:
            # Spin lets one that opens with `assert` or `printf` run in the middle of a rendezvous.
            first = self.pick(self.comparison(), self.action()).replace("assert", "skip; assert").replace("printf", "skip; printf")
            return f"d_step {{ {first}; {self.sequence(depth - 1, True, 3)} }}"
        if kind == 7 and depth == 2:
            return f"{{ {self.sequence(1, False)} }} unless {{ {self.comparison()}; {self.action()} }}"
        if kind == 8:
            self.labels += 1
            return self.pick("select (i : 0 .. 2)", f"skip; byte late{self.labels} = i",
                             f"if :: {self.comparison()} -> goto on{self.labels} :: else fi; {self.action()}; "
                             f"on{self.labels}: {self.action()}")
        return self.simple()

    def sequence(self, depth: int, in_d_step: bool, most: int = 2) -> str:
        return "; ".join(self.statement(depth, in_d_step) for _ in range(self.random.randint(1, most)))

    def body(self) -> str:
        return self.sequence(2, False, 3)

    def model(self) -> str:
        locals_ = "byte i, k1, k2, own[2] = _pid % 2;"
        channel = self.pick("box", "door", "link[1]")
        start = self.pick("skip", f"run Child({channel})", "atomic { run Child(mine); run Child(door) }",
                          "for (i : 1 .. 2) { run Child(mine) }", "x = run Child(box); run Child(link[0])",
                          "do :: _nr_pr < 4 && flag -> flag = 0; run Child(mine) :: break od")
        return f"""{DECLARATIONS}
active [{self.pick('1', '1', '2')}] proctype First() {{ chan c = {channel}; {locals_}\n{self.body()} }}
proctype Child(chan c) {{ {locals_} {self.pick('', 'chan spare = [1] of { bit, bit }; spare!1, i;')}
{self.sequence(1, False)} }}
init {{ chan mine = [{self.pick('0', '1')}] of {{ mtype, byte }}; chan c; {locals_}
d_step {{ post!mine; post?c }}; {start};\n{self.body()}; _nr_pr <= _pid + 1 }}
"""


class ScheduledGenerator(Generator):
    """Adds one of the constructs that restrict or watch the order of steps."""

    def __init__(self, seed: int) -> None:
        super().__init__(seed)
        self.feature = ["priority", "provided", "enabled", "pc_value", "_last", "trace", "notrace", "hidden"][seed % 8]

    def comparison(self) -> str:
        extra = {"priority": self.pick("_priority < 3", "get_priority(i) == 2"), "_last": self.pick("_last == _pid", "_last != 1"),
                 "pc_value": f"pc_value({self.pick('0', '_pid', 'i % _nr_pr')}) % 2 == 0"}.get(self.feature)
        return self.pick(extra, super().comparison()) if extra else super().comparison()

    def action(self) -> str:
        extra = {"priority": self.pick("set_priority(i, x % 3 + 1)", "set_priority(_pid, 2)", "_priority = 1"),
                 "hidden": "tmp = x; x = i; i = tmp % 3"}.get(self.feature)
        is_plain = extra is None or self.random.random() < 0.6
        return super().action() if is_plain else f"d_step {{ {extra} }}" if self.feature == "hidden" else str(extra)

    def events(self) -> str:
        def event(colour: str) -> str:
            return f"{self.pick(*self.channels).replace('i % 2', '1').replace('c', 'box')}{self.pick('!', '?')}{colour}, _"
        if self.feature == "notrace":
            return f"notrace {{ {event('red')}; {event('green')}; {event('red')} }}"
        first = event("red")
        return f"trace {{ do :: {first}; if :: {first} :: {first.replace('red', 'green')} fi :: {first.replace('red', 'green')} od }}"

    def model(self) -> str:
        text = super().model()
        if self.feature in ("priority", "enabled"):  # Spin has neither with rendezvous.
            text = text.replace("[0] of", "[1] of")
        if self.feature == "priority":
            text = text.replace("First()", f"First() priority {self.pick('1', '2', '3')}")
            text = text.replace("run Child(mine)", f"run Child(mine) priority {self.pick('1', '2', '3')}")
        elif self.feature == "provided":
            text = text.replace("First()", f"First() provided ({self.pick('x == 0', '!flag', 'len(box) < 1', 'timeout || a[1] == 0')})")
            text = text.replace("Child(chan c)", f"Child(chan c) provided ({self.pick('narrow != 1', 'x != _pid')})")
        elif self.feature == "enabled":
            # In a later option, Spin's answer about a process at an `else` would depend on the earlier ones.
            text += "active proctype Spy() { byte seen; end: do :: seen = enabled(0) + 2 * !enabled(1) :: break od }"
        elif self.feature == "hidden":
            text = "hidden byte tmp;" + text
        elif self.feature.endswith("trace"):
            text += self.events()
        return text
