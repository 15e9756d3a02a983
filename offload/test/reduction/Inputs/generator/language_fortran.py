"""Kernels as free-form Fortran."""

from collections.abc import Iterator
from textwrap import indent, wrap

from language import Language
from syntax import INT, Construct, Family, Helper, If, Kernel, Loop, Statement, Type, Variable

_TYPES = {
    Type(Family.SIGNED, 1): "integer(1)",
    Type(Family.SIGNED, 2): "integer(2)",
    Type(Family.SIGNED, 4): "integer(4)",
    Type(Family.SIGNED, 8): "integer(8)",
    Type(Family.REAL, 4): "real(4)",
    Type(Family.REAL, 8): "real(8)",
    Type(Family.COMPLEX, 8): "complex(4)",
    Type(Family.COMPLEX, 16): "complex(8)",
    Type(Family.LOGICAL, 1): "logical(1)",
    Type(Family.LOGICAL, 4): "logical(4)",
}


def _infix(symbol: str) -> list[str]:
    return [f"{{e}} = {{e}} {symbol} {{v}}", f"{{e}} = {{v}} {symbol} {{e}}"]


def _intrinsic(name: str) -> list[str]:
    return [f"{{e}} = {name}({{e}}, {{v}})", f"{{e}} = {name}({{v}}, {{e}})"]


_OPERATORS = {
    "add": ("+", [*_infix("+"), "{e} = {e} - {v}"]),
    "multiply": ("*", _infix("*")),
    "max": ("max", [*_intrinsic("max"), "if ({v} > {e}) {e} = {v}", "if ({e} < {v}) {e} = {v}"]),
    "min": ("min", [*_intrinsic("min"), "if ({v} < {e}) {e} = {v}", "if ({e} > {v}) {e} = {v}"]),
    "bit_and": ("iand", _intrinsic("iand")),
    "bit_or": ("ior", _intrinsic("ior")),
    "bit_xor": ("ieor", _intrinsic("ieor")),
    "and": (".and.", _infix(".and.")),
    "or": (".or.", _infix(".or.")),
    "eqv": (".eqv.", _infix(".eqv.")),
    "neqv": (".neqv.", _infix(".neqv.")),
}
_PROBES: dict[str, str] = {}

_START = """\
module kernels
implicit none
integer, volatile :: zero = 0
integer :: failures = 0, last_failed = -1
contains

subroutine check(passed, kernel, result, element)
  logical, value :: passed
  integer, value :: kernel, result, element
  if (passed .or. kernel == last_failed) return
  print '(3(a, i0))', 'FAILED: kernel ', kernel, ', result ', result, ', element ', element
  last_failed = kernel
  failures = failures + 1
end subroutine"""


def _line(text: str, sentinel: str = "") -> str:
    """`text`, continued so that it stays within the standard's 132 columns when indented."""
    parts = wrap(text, 90, break_long_words=False, break_on_hyphens=False)
    return sentinel + f" &\n{sentinel}    ".join(parts)


def _lines(body: list[Statement]) -> str:
    return "\n".join(_statement(statement) for statement in body)


def _block(head: str, body: list[Statement], end: str) -> str:
    return f"{_line(head)}\n{indent(_lines(body), '  ')}\nend {end}"


def _construct(construct: Construct) -> str:
    name = " ".join("do" if leaf == "for" else leaf for leaf in construct.leaves)
    clauses = [clause for clause in construct.clauses if clause != "nowait"]
    text = f"{_line(' '.join([name, *clauses]), '!$omp ')}\n{_lines(construct.body)}"
    if "nowait" in construct.clauses:
        return f"{text}\n!$omp end {name} nowait"
    return text if construct.has_loop or name == "atomic" else f"{text}\n!$omp end {name}"


def _statement(statement: Statement) -> str:
    match statement:
        case Loop(index, first, last, step, body):
            return _block(f"do {index.name} = {first}, {last}, {step}", body, "do")
        case If(condition, body):
            return _block(f"if ({condition}) then", body, "if")
        case Construct():
            return _construct(statement)
        case _:
            return _line(statement)


def _declaration(variable: Variable) -> str:
    name, kind = variable.name, _TYPES[variable.type]
    if variable.length is None:
        return f"{kind} :: {name}"
    if variable.dynamic_length:
        return f"{kind}, allocatable :: {name}(:)"
    return f"{kind} :: {name}({variable.first}:{variable.first + variable.length - 1})"


def _helper(helper: Helper) -> str:
    parameters = [helper.target, *helper.values]
    head = f"subroutine {helper.name}({', '.join(parameter.name for parameter in parameters)})"
    body: list[Statement] = [*map(_declaration, parameters), "!$omp declare target"]
    return _block(head, body + helper.body, "subroutine")


def _subroutines(kernel: Kernel) -> Iterator[str]:
    yield from map(_helper, kernel.helpers)
    body: list[Statement] = [_declaration(Variable(name, INT)) for name in kernel.unknowns]
    body += map(_declaration, kernel.variables)
    body += (f"{name} = zero + ({value})" for name, value in kernel.unknowns.items())
    body += (
        f"allocate({array.name}({array.first}:{array.first} + {array.dynamic_length} - 1))"
        for array in kernel.variables
        if array.dynamic_length
    )
    yield _block(f"subroutine kernel{kernel.number}", body + kernel.body, "subroutine")


class Fortran(Language):
    types = tuple(_TYPES)
    operators = _OPERATORS
    short_circuit_probes = _PROBES
    sequential_loop_clauses = ()
    loops_declare_index = False

    def remainder(self, dividend: str, divisor: int) -> str:
        return f"mod({dividend}, {divisor})"

    def select(self, condition: str, if_true: str, if_false: str) -> str:
        return f"merge({if_true}, {if_false}, {condition})"

    def convert(self, integer: str, to: Type) -> str:
        match to.family:
            case Family.LOGICAL:
                return f"logical({integer} /= 0, {to.size})"
            case Family.COMPLEX:
                return f"cmplx({integer}, kind={to.size // 2})"
            case Family.REAL:
                return f"real({integer}, {to.size})"
            case _:
                return f"int({integer}, {to.size})"

    def equal(self, left: str, right: str, of: Type) -> str:
        if of.family is Family.LOGICAL:
            return f"logical({left} .eqv. {right}, 4)"
        return f"{left} == {right}"

    def subscript(self, array: str, index: str) -> str:
        return f"{array}({index})"

    def list_item(self, variable: Variable) -> str:
        return variable.name

    def assign(self, target: str, value: str) -> str:
        return f"{target} = {value}"

    def call(self, name: str, arguments: list[str]) -> str:
        return f"call {name}({', '.join(arguments)})"

    def reference(self, variable: Variable) -> str:
        return variable.name

    def dereference(self, name: str) -> str:
        return name

    def local_declaration(self, variable: Variable) -> str | None:
        return None

    def program(self, kernels: list[Kernel]) -> str:
        main: list[Statement] = ["use kernels"]
        main += (f"call kernel{kernel.number}" for kernel in kernels)
        main.append(f"print '(a, i0, a)', '{len(kernels)} kernels, ', failures, ' failed'")
        main.append("if (failures /= 0) error stop")
        subroutines = (text for kernel in kernels for text in _subroutines(kernel))
        ending = ["end module", _block("program main", main, "program")]
        return "\n\n".join([_START, *subroutines, *ending])
