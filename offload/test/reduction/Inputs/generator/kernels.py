"""Draws a whole kernel, and the code around it that checks it against a serial run."""

from dataclasses import replace

from drawing import Drawing
from items import draw_item
from language import Language
from levels import Level, draw_levels
from scopes import make_index, make_local
from syntax import INT, Construct, Family, If, Kernel, Statement, Variable, without_directives


def _draw_inputs(drawing: Drawing, length: int) -> Variable:
    """An array of numbers between 0 and 99."""
    language = drawing.language
    kind = drawing.random.choice([t for t in language.types if t.family is Family.SIGNED])
    inputs = drawing.declare(Variable("x", kind, length))
    offset = drawing.random.randrange(1009)

    def assign(at: str) -> str:
        value = language.remainder(language.remainder(f"{at} * ({at} + 31) + {offset}", 1009), 100)
        return language.assign(language.element(inputs, at), language.convert(value, kind))

    drawing.setup.append(drawing.for_each(inputs, assign))
    drawing.map("to", inputs)
    return inputs


def _draw_shared_scalar(drawing: Drawing, levels: list[Level], depth: int) -> str | None:
    """A scalar that one thread sets, and all those of `levels[depth]` then read."""
    outer, level = levels[:depth], levels[depth]
    if not outer and not level.has_region:
        return None
    scalar = Variable(drawing.name("w"), INT)
    assignment = drawing.language.assign(scalar.name, f"{outer[-1].iteration if outer else 0} + 7")
    if outer:
        make_local(drawing, outer, scalar)
    else:
        drawing.setup.append(drawing.fill(drawing.declare(scalar), 0))
    if level.has_region and (not outer or drawing.chance(0.5)):
        level.region_start.append(Construct(["single"], [], [assignment]))
        return scalar.name
    outer[-1].before.append(assignment)
    if level.has("parallel") and drawing.chance(0.25):
        level.directive("parallel").clauses.append(f"firstprivate({scalar.name})")
    return scalar.name


def _count_visits(drawing: Drawing, levels: list[Level]) -> None:
    """Have each iteration add to an element of its own, which shows if it ran twice or never."""
    language, innermost = drawing.language, levels[-1]
    element = language.element(drawing.output(INT, innermost.iterations), innermost.iteration)
    scalars = (_draw_shared_scalar(drawing, levels, depth) for depth in range(len(levels)))
    terms = [element, "1", *filter(None, scalars)]
    innermost.before.append(language.assign(element, " + ".join(terms)))


def _assemble(drawing: Drawing, levels: list[Level]) -> list[Statement]:
    levels[0].directives[0].clauses += drawing.maps
    body: list[Statement] = []
    for level in reversed(levels):
        if body and drawing.chance(0.15):
            body = [If(f"{drawing.language.remainder(level.iteration, 3)} < 2", body)]
        body = [*level.before, *body, *level.after]
        for loop in reversed(level.loops):
            body = [replace(loop, body=body)]
        if level.has_region and not level.region_end and drawing.chance(0.3):
            level.directives[-1].clauses.append("nowait")
        for directive in reversed(level.directives):
            body = [replace(directive, body=body)]
            if directive is level.directives[-1]:
                body = [*level.region_start, *body, *level.region_end]
    return body


def _compare(drawing: Drawing, number: int, result: Variable) -> tuple[Statement, Statement]:
    """The statements that save a result of the serial run, and compare the device's with it."""
    language = drawing.language
    saved = drawing.declare(Variable(f"serial_{result.name}", result.type, result.length))

    def save(at: str) -> str:
        return language.assign(language.element(saved, at), language.element(result, at))

    def check(at: str) -> str:
        same = language.equal(
            language.element(result, at), language.element(saved, at), result.type
        )
        return language.call("check", [same, str(drawing.kernel.number), str(number), at])

    return drawing.for_each(result, save), drawing.for_each(result, check)


def draw_kernel(language: Language, seed: int, number: int) -> Kernel:
    drawing = Drawing(language, seed, number)
    levels = draw_levels(drawing)
    for depth, level in enumerate(levels):
        for loop in level.loops:
            make_index(drawing, levels[:depth], loop.index)
    inputs = _draw_inputs(drawing, levels[-1].iterations)
    items = drawing.random.choice((0, 1, 1, 1, 2, 2, 3, 5))
    for _ in range(items):
        draw_item(drawing, levels, inputs)
    # A body that stores gets no tiles, so not every kernel may count its visits.
    if not items or drawing.chance(0.5):
        _count_visits(drawing, levels)

    nest = _assemble(drawing, levels)
    comparisons = [_compare(drawing, n, result) for n, result in enumerate(drawing.results)]
    body = drawing.kernel.body
    body += [*drawing.setup, *without_directives(nest), *(save for save, _ in comparisons)]
    body += [*drawing.setup, *nest, *(check for _, check in comparisons)]
    return drawing.kernel
