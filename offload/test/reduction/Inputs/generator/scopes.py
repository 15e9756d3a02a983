"""Variables that belong to one run of a level's body, and that the levels inside it share."""

from drawing import Drawing
from levels import Level
from syntax import Variable


def make_private(drawing: Drawing, levels: list[Level], variable: Variable) -> None:
    """Declare `variable`, and give each thread that runs the last of `levels` its own."""
    drawing.declare(variable)
    owner = next(level for level in reversed(levels) if level.directives).directives[-1]
    # One thread runs `target` on its own, and so what that gives a variable by default will do.
    if owner.leaves != ["target"] or drawing.chance(0.3):
        owner.clauses.append(f"private({variable.name})")


def make_local(drawing: Drawing, levels: list[Level], variable: Variable) -> None:
    """The same, or declare it in the body of the last of `levels`."""
    declaration = drawing.language.local_declaration(variable)
    if declaration and drawing.chance(0.6):
        levels[-1].before.insert(0, declaration)
    else:
        make_private(drawing, levels, variable)


def make_index(drawing: Drawing, levels: list[Level], index: Variable) -> None:
    """Provide the index of a loop inside `levels`, unless the loop can declare it."""
    if drawing.language.loops_declare_index:
        return
    if levels:
        make_private(drawing, levels, index)
    else:
        drawing.declare(index)
