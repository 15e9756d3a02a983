"""Draws an item: a variable that many iterations update, by a reduction or atomically.

An item lives outside the kernel, or in the body of a level. It is shared or reduced by a run of
levels inside that, and updated in the last of them and perhaps in the others.
"""

from dataclasses import dataclass, replace

from drawing import Drawing
from levels import Level
from operators import OPERATORS, Operator
from scopes import make_index, make_local
from syntax import INT, Construct, Family, Helper, If, Loop, Statement, Type, Variable

# On either side of 256 bytes, 4 KiB and 16 KiB, where the strategies change.
_LENGTHS = (1, 3, 8, 32, 33, 100, 600, 1500, 5000, 20000)
_MAX_LOCAL_LENGTH = 33
# The elements of all private copies of one item together. This bounds the time of a run.
_MAX_COPIED = 100_000


@dataclass
class _Item:
    variable: Variable
    operator: Operator
    is_atomic: bool
    has_helper: bool


def _draw_operator(drawing: Drawing, is_atomic: bool) -> tuple[Operator, Type]:
    language = drawing.language
    operators = [
        operator
        for operator in OPERATORS
        if operator.name in language.operators and any(map(operator.takes, language.types))
    ]
    operator = OPERATORS[0]
    if not is_atomic and drawing.chance(0.75):
        operator = drawing.random.choice(operators)
    types = [kind for kind in language.types if operator.takes(kind)]
    if is_atomic:
        types = [kind for kind in types if kind.size >= 4 and kind.family is not Family.COMPLEX]
    return operator, drawing.random.choice(types)


def _count_copies(levels: list[Level], item: _Item) -> int:
    """An upper estimate of the private copies that `levels` make of an array."""
    if item.is_atomic:
        return 1
    is_only_updated = not item.has_helper and item.operator.name in ("add", "max", "min")
    is_only_updated &= item.variable.type.family is not Family.COMPLEX
    if is_only_updated and len(levels) == 1 and not levels[0].has("simd"):
        return levels[0].teams
    entries = [1, *(level.iterations for level in levels[:-1])]
    return sum(n * level.teams * level.threads for n, level in zip(entries, levels, strict=True))


def _draw_array(drawing: Drawing, item: _Item, longest: int, is_local: bool) -> Variable:
    lengths = [n for n in _LENGTHS if n <= max(longest, 3)]
    length = drawing.random.choice(lengths[-2:] if drawing.chance(0.4) else lengths)
    array = replace(item.variable, length=length, first=drawing.random.choice((0, 0, 1, 5)))
    if is_local or drawing.chance(0.65):
        return array
    return replace(array, dynamic_length=drawing.unknown(length))


def _add_clauses(drawing: Drawing, level: Level, item: _Item, is_read_in_region: bool) -> None:
    name = drawing.language.operators[item.operator.name][0]
    clause = f"reduction({name}: {drawing.language.list_item(item.variable)})"
    reducing = {"teams", "parallel", "for", "simd", "loop"}
    takers = [directive for directive in level.directives if reducing & set(directive.leaves)]
    if len(takers) == 2 and not level.has("teams"):
        # `parallel` and its loop must not both reduce an item. Only a plain `for` can do without.
        is_optional = takers[1].leaves == ["for"] and not is_read_in_region
        del takers[1 if is_optional and drawing.chance(0.5) else 0]
    for directive in takers:
        directive.clauses.append(clause)


def _draw_statement(drawing: Drawing, item: _Item, element: str, value: str) -> Statement:
    forms = drawing.language.operators[item.operator.name][1]
    statement = drawing.random.choice(forms).format(e=element, v=value)
    return Construct(["atomic"], [], [statement]) if item.is_atomic else statement


def _call_helper(drawing: Drawing, item: _Item, key: str, value: str) -> str:
    language, variable = drawing.language, item.variable
    target = Variable("item", variable.type, variable.length)
    element = language.element(target, "key") if target.length else language.dereference("item")
    helper = Helper(
        name=drawing.name(f"update{drawing.kernel.number}_"),
        target=target,
        values=[Variable("key", INT), Variable("operand", variable.type)],
        body=[_draw_statement(drawing, item, element, "operand")],
        may_inline=drawing.chance(0.5),
    )
    drawing.kernel.helpers.append(helper)
    return language.call(helper.name, [language.reference(variable), key, value])


def _draw_update(drawing: Drawing, level: Level, item: _Item, inputs: Variable) -> Statement:
    language, operator, variable = drawing.language, item.operator, item.variable
    given = language.convert(language.element(inputs, level.iteration), INT)
    odd = drawing.random.choice((level.iterations - 1, drawing.random.randrange(level.iterations)))
    is_odd = f"{level.iteration} == {odd}"
    value = language.select(is_odd, str(operator.odd), operator.usual(language, given))
    value = language.convert(value, variable.type)
    key = language.remainder(f"37 * ({level.iteration}) + {given}", variable.length or 1)
    element = language.element(variable, key)

    update: Statement
    probe = language.short_circuit_probes.get(operator.name)
    if item.has_helper:
        update = _call_helper(drawing, item, key, value)
    elif probe and drawing.chance(0.5):
        mark = language.element(drawing.output(INT, level.iterations), level.iteration)
        update = probe.format(e=element, v=value, mark=mark)
    else:
        update = _draw_statement(drawing, item, element, value)
    return If(f"{given} > 30", [update]) if drawing.chance(0.2) else update


def _place_outside(drawing: Drawing, outermost: Level, item: _Item) -> None:
    variable = drawing.declare(item.variable)
    drawing.setup.append(drawing.fill(variable, item.operator.initial))
    drawing.results.append(variable)
    # A reduction clause on a combined `target` construct maps its items by itself.
    name = drawing.language.list_item(variable)
    is_mapped = any(clause.endswith(f": {name})") for clause in outermost.directives[0].clauses)
    if not is_mapped or drawing.chance(0.3):
        drawing.map("tofrom", variable)


def _place_inside(drawing: Drawing, outer: list[Level], item: _Item) -> None:
    """Have each run of the innermost body of `outer` start the item, and save it at the end."""
    language, level, variable = drawing.language, outer[-1], item.variable
    make_local(drawing, outer, variable)
    index = Variable(drawing.name("k"), INT)
    if variable.length:
        make_index(drawing, outer, index)
    level.before.append(drawing.fill(variable, item.operator.initial, index))

    length = variable.length or 1
    saved = drawing.output(variable.type, level.iterations * length)

    def save(position: str) -> str:
        target = language.element(saved, f"({level.iteration}) * {length} + {position}")
        return language.assign(target, language.element(variable, position))

    level.after.append(drawing.for_each(variable, save, index))


def _read_in_region(drawing: Drawing, outer: list[Level], level: Level, item: _Item) -> None:
    """Add a second `for` to the parallel region of `level`, whose threads read the result."""
    language, trips = drawing.language, 70
    iteration, iterations = (outer[-1].iteration, outer[-1].iterations) if outer else ("0", 1)
    index = Variable(drawing.name("k"), INT)
    make_index(drawing, outer, index)
    seen = drawing.output(item.variable.type, iterations * trips)
    target = language.element(seen, f"({iteration}) * {trips} + {index.name}")
    key = language.remainder(index.name, item.variable.length or 1)
    read = language.assign(target, language.element(item.variable, key))
    level.region_end.append(Construct(["for"], [], [Loop(index, "0", str(trips - 1), 1, [read])]))


def draw_item(drawing: Drawing, levels: list[Level], inputs: Variable) -> None:
    random = drawing.random
    start = random.randrange(len(levels)) if drawing.chance(0.7) else 0
    end = len(levels) if drawing.chance(0.8) else random.randint(start + 1, len(levels))
    outer, inner = levels[:start], levels[start:end]
    # OpenMP allows no `atomic` inside a `loop`, and only from 5.0 on inside a `simd`.
    allows_atomic = not any(level.has("simd", "loop") for level in levels[:end])
    is_atomic = allows_atomic and drawing.chance(0.2)
    operator, kind = _draw_operator(drawing, is_atomic)
    item = _Item(Variable(drawing.name("r"), kind), operator, is_atomic, drawing.chance(0.25))
    if drawing.chance(0.25 if is_atomic else 0.55):
        longest = _MAX_COPIED // _count_copies(levels[:end], item)
        longest = min(longest, _MAX_LOCAL_LENGTH) if outer else longest
        item.variable = _draw_array(drawing, item, longest, is_local=bool(outer))

    is_read = inner[0].has_region and drawing.chance(0.6)
    if is_read:
        _read_in_region(drawing, outer, inner[0], item)
    for level in inner:
        if not is_atomic:
            _add_clauses(drawing, level, item, is_read and level is inner[0])
        if level is inner[-1] or drawing.chance(0.3):
            body = random.choice((level.before, level.after))
            body.append(_draw_update(drawing, level, item, inputs))

    if outer:
        _place_inside(drawing, outer, item)
    elif is_read and item.variable.length is None and drawing.chance(0.6):
        # Unmapped, the scalar is firstprivate in `target`, and the threads share that copy.
        drawing.setup.append(drawing.fill(drawing.declare(item.variable), operator.initial))
    else:
        _place_outside(drawing, levels[0], item)
