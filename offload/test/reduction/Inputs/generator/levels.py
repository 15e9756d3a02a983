"""Draws a nest: up to three levels, each with its directives, their clauses, and its loops."""

from dataclasses import dataclass, field
from math import prod

from drawing import Drawing
from operators import MAX_ITERATIONS
from syntax import INT, LONG, Construct, Loop, Statement, Variable

_OUTERMOST = (
    *["target teams distribute parallel for"] * 4,
    *["target teams distribute"] * 4,
    *["target parallel for"] * 2,
    *["target"] * 2,
    "target teams distribute parallel for simd",
    "target teams distribute simd",
    "target teams loop",
    "target parallel for simd",
    "target parallel loop",
    "target simd",
)
# The empty one is a plain loop.
_INNER = (*["parallel for"] * 5, "parallel for simd", "parallel loop", "simd", "loop", "")
_SCHEDULES = ("static", "static, {}", "dynamic", "dynamic, {}", "guided", "auto", "runtime")
# Around the sizes of a warp, a wave, a team and a tile.
_TRIPS = (0, 1, 2, 3, 5, 7, 9, 31, 33, 63, 65, 127, 257, 515, 1023, 2999)
# What a team is taken to have if no clause says.
_DEFAULT_THREADS = 128


@dataclass
class Level:
    # Outermost first. A plain loop has none.
    directives: list[Construct]
    # Collapsed, if there are several. `target` on its own has none.
    loops: list[Loop] = field(default_factory=list)
    # An expression that numbers the runs of this level's body in the whole kernel, from 0.
    iteration: str = "0"
    # One more than the highest such number, and at least 1.
    iterations: int = 1
    # Upper estimates: the teams, and the threads of each, that run the level each time.
    teams: int = 1
    threads: int = 1
    # The body is these two lists, with the next level in between.
    before: list[Statement] = field(default_factory=list)
    after: list[Statement] = field(default_factory=list)
    # Where `parallel` has a line of its own: what stands in it before and after the loop.
    region_start: list[Statement] = field(default_factory=list)
    region_end: list[Statement] = field(default_factory=list)

    def has(self, *leaves: str) -> bool:
        return any(leaf in directive.leaves for directive in self.directives for leaf in leaves)

    def directive(self, leaf: str) -> Construct:
        return next(directive for directive in self.directives if leaf in directive.leaves)

    @property
    def has_region(self) -> bool:
        """Whether the loop's directive is a `for` inside a separate `parallel`."""
        return bool(self.directives) and self.directives[-1].leaves[0] == "for"


def _draw_constructs(drawing: Drawing) -> list[list[str]]:
    constructs = [drawing.random.choice(_OUTERMOST).split()]
    while len(constructs) < 3 and "simd" not in constructs[-1]:
        last = constructs[-1][-1] if constructs[-1] else ""
        odds = {"target": 1.0, "distribute": 0.85}.get(last, 0.3)
        if not drawing.chance(odds):
            break
        constructs.append(drawing.random.choice(_INNER).split())
    return constructs


def _split(drawing: Drawing, leaves: list[str]) -> list[Construct]:
    """Cut a combined construct into directives. A composite one cannot be cut."""
    directives: list[Construct] = []
    for position, leaf in enumerate(leaves):
        previous = leaves[position - 1]
        is_cut = previous == "target" or (previous, leaf) == ("teams", "distribute")
        is_cut |= previous == "parallel" and "distribute" not in leaves
        if not position or (is_cut and drawing.chance(0.5 if previous == "parallel" else 0.3)):
            directives.append(Construct([], [], []))
        directives[-1].leaves.append(leaf)
    return directives


def _draw_loop(drawing: Drawing, level: Level, trips: int) -> None:
    random, language = drawing.random, drawing.language
    index = Variable(drawing.name("i"), random.choice((INT, INT, LONG)))
    first, step = random.choice((0, 0, 0, 1, -3, 5)), random.choice((1, 1, 1, 1, 2, 3, -1, -2))
    # The last bound need not be a value of the index, and that of an empty loop may be far off.
    last = first + step * (trips - 1 if trips else -random.randint(1, 3))
    last += random.randrange(0, step, 1 if step > 0 else -1)
    level.loops.append(Loop(index, str(first), drawing.number(last), step, []))

    position = index.name if index.type == INT else language.convert(index.name, INT)
    if first:
        position = f"({position} - ({first}))"
    if step != 1:
        position = f"{position} / ({step})"
    extent = max(trips, 1)
    outer = "" if level.iterations == 1 else f"({level.iteration}) * {extent} + "
    level.iteration = outer + position
    level.iterations *= extent


def _draw_loops(drawing: Drawing, level: Level, limit: int) -> None:
    """Give `level` loops with at most `limit` iterations together."""
    count = drawing.random.choice((1, 1, 1, 2, 2, 3)) if level.directives else 1
    trips: list[int] = []
    for _ in range(count):
        fitting = [n for n in _TRIPS if n * prod(max(t, 1) for t in trips) <= limit]
        # An empty loop hides everything else in its kernel, so it must be rare.
        trips.append(0 if drawing.chance(0.04) else drawing.random.choice(fitting[1:]))
    drawing.random.shuffle(trips)
    for n in trips:
        _draw_loop(drawing, level, n)
    if count > 1:
        level.directives[-1].clauses.append(f"collapse({count})")


def _draw_schedules(drawing: Drawing, level: Level) -> None:
    def chunk() -> str:
        return drawing.number(drawing.random.choice((1, 2, 3, 17, 64, 200)))

    if level.has("distribute") and drawing.chance(0.3):
        size = f", {chunk()}" if drawing.chance(0.7) else ""
        level.directive("distribute").clauses.append(f"dist_schedule(static{size})")
    if level.has("for") and drawing.chance(0.4):
        schedule = drawing.random.choice(_SCHEDULES).format(chunk())
        level.directive("for").clauses.append(f"schedule({schedule})")
    if [directive.leaves for directive in level.directives] == [["loop"]]:
        level.directives[0].clauses += drawing.language.sequential_loop_clauses


def _draw_size(drawing: Drawing, directive: Construct, clause: str, sizes: list[int]) -> int:
    size = drawing.random.choice(sizes)
    directive.clauses.append(f"{clause}({drawing.number(size)})")
    return size


def _draw_grid(drawing: Drawing, levels: list[Level]) -> None:
    # A narrow kernel has few threads, and so can afford to give each a large array.
    is_narrow = drawing.chance(0.35)
    odds = 1 if is_narrow else 0.35
    threads = [2, 3, 7] if is_narrow else [1, 5, 32, 33, 64, 65, 100, 256]
    limit = _DEFAULT_THREADS
    if levels[0].has("teams"):
        teams = levels[0].directive("teams")
        levels[0].teams = min(levels[0].iterations, 16)
        if drawing.chance(odds):
            sizes = [1, 2, 3] if is_narrow else [1, 2, 3, 7, 12]
            levels[0].teams = _draw_size(drawing, teams, "num_teams", sizes)
        if drawing.chance(odds):
            limit = _draw_size(drawing, teams, "thread_limit", threads)
    for level in levels:
        if level.has("parallel") or (level.has("teams") and level.has("loop")):
            level.threads = limit
        if not level.has("parallel"):
            continue
        parallel = level.directive("parallel")
        if drawing.chance(odds):
            level.threads = _draw_size(drawing, parallel, "num_threads", threads)
        if drawing.chance(0.15):
            condition = drawing.number(drawing.random.randrange(2))
            parallel.clauses.append(f"if(parallel: {condition} == 1)")


def draw_levels(drawing: Drawing) -> list[Level]:
    constructs = _draw_constructs(drawing)
    levels: list[Level] = []
    for leaves in constructs:
        # OpenMP allows no `for` construct of its own anywhere inside a `loop`.
        is_whole = bool(leaves) and any(outer.has("loop") for outer in levels)
        level = Level([Construct(leaves, [], [])] if is_whole else _split(drawing, leaves))
        if levels:
            level.iteration, level.iterations = levels[-1].iteration, levels[-1].iterations
        levels.append(level)
        if leaves == ["target"]:
            continue
        limit = MAX_ITERATIONS
        if len(levels) < len(constructs):
            # An iteration costs far more if it starts a parallel region for a whole team.
            limit = 70 if any(outer.has("parallel") for outer in levels) else 9
        _draw_loops(drawing, level, max(limit // level.iterations, 1))
        _draw_schedules(drawing, level)
    _draw_grid(drawing, levels)
    return levels
