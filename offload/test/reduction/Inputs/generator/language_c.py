"""Kernels as C."""

from collections.abc import Iterator
from textwrap import indent

from language import Language
from syntax import Construct, Family, Helper, If, Kernel, Loop, Statement, Type, Variable

_TYPES = {
    Type(Family.SIGNED, 1): "signed char",
    Type(Family.SIGNED, 2): "short",
    Type(Family.SIGNED, 4): "int",
    Type(Family.SIGNED, 8): "long",
    Type(Family.UNSIGNED, 1): "unsigned char",
    Type(Family.UNSIGNED, 4): "unsigned",
    Type(Family.UNSIGNED, 8): "unsigned long",
    Type(Family.REAL, 4): "float",
    Type(Family.REAL, 8): "double",
    Type(Family.COMPLEX, 8): "_Complex float",
    Type(Family.COMPLEX, 16): "_Complex double",
    Type(Family.LOGICAL, 1): "_Bool",
}


def _infix(symbol: str) -> list[str]:
    return [f"{{e}} = {{e}} {symbol} {{v}};", f"{{e}} = {{v}} {symbol} {{e}};"]


def _compound(symbol: str) -> list[str]:
    return [f"{{e}} {symbol}= {{v}};", *_infix(symbol)]


def _extreme(symbol: str) -> list[str]:
    beats = f"{{v}} {symbol} {{e}}"
    return [f"if ({beats}) {{e}} = {{v}};", f"{{e}} = {beats} ? {{v}} : {{e}};"]


_OPERATORS = {
    "add": ("+", [*_compound("+"), "{e} -= {v};"]),
    "subtract": ("-", ["{e} -= {v};", "{e} = {e} - {v};"]),
    "multiply": ("*", _compound("*")),
    "max": ("max", _extreme(">")),
    "min": ("min", _extreme("<")),
    "bit_and": ("&", _compound("&")),
    "bit_or": ("|", _compound("|")),
    "bit_xor": ("^", _compound("^")),
    "and": ("&&", _infix("&&")),
    "or": ("||", _infix("||")),
}
# The first statement decides the element whenever {v} would let the second reach {mark}.
_PROBES = {
    "and": "{e} = {e} && {v}; {e} = {e} && ({v} || ({mark} = 1));",
    "or": "{e} = {e} || {v}; {e} = {e} || ({v} && ({mark} = 1));",
}

_START = """\
#include <stdio.h>
#include <stdlib.h>

static volatile int zero;
static int failures, last_failed = -1;

__attribute__((noinline)) static void check(int passed, int kernel, int result, int element) {
  if (passed || kernel == last_failed)
    return;
  printf("FAILED: kernel %d, result %d, element %d\\n", kernel, result, element);
  last_failed = kernel;
  ++failures;
}
"""


def _block(head: str, body: list[Statement]) -> str:
    text = "\n".join(_statement(statement) for statement in body)
    return f"{head} {{\n{indent(text, '  ')}\n}}".lstrip()


def _statement(statement: Statement) -> str:
    match statement:
        case Loop(Variable(name, kind), first, last, step, body):
            test = f"{name} {'<=' if step > 0 else '>='} {last}"
            return _block(f"for ({_TYPES[kind]} {name} = {first}; {test}; {name} += {step})", body)
        case If(condition, body):
            return _block(f"if ({condition})", body)
        case Construct(leaves, clauses, body):
            directive = " ".join(["#pragma omp", *leaves, *clauses])
            # Nothing, not even a brace, may come between a directive and its loop or expression.
            is_bare = statement.has_loop or leaves == ["atomic"]
            return f"{directive}\n{_statement(body[0]) if is_bare else _block('', body)}"
        case _:
            return statement


def _declaration(variable: Variable) -> str:
    name, kind = variable.name, _TYPES[variable.type]
    if variable.length is None:
        return f"{kind} {name};"
    size = variable.first + variable.length
    if variable.dynamic_length:
        return f"{kind} *{name} = malloc({size} * sizeof *{name});"
    return f"{kind} {name}[{size}];"


def _helper(helper: Helper) -> str:
    parameters = [f"{_TYPES[helper.target.type]} *{helper.target.name}"]
    parameters += (f"{_TYPES[value.type]} {value.name}" for value in helper.values)
    attribute = "" if helper.may_inline else "__attribute__((noinline)) "
    return _block(f"{attribute}static void {helper.name}({', '.join(parameters)})", helper.body)


def _functions(kernel: Kernel) -> Iterator[str]:
    yield from map(_helper, kernel.helpers)
    body: list[Statement] = [f"int {name} = zero + {n};" for name, n in kernel.unknowns.items()]
    body += map(_declaration, kernel.variables)
    body += kernel.body
    body += (f"free({variable.name});" for variable in kernel.variables if variable.dynamic_length)
    yield _block(f"__attribute__((noinline)) static void kernel{kernel.number}(void)", body)


class C(Language):
    types = tuple(_TYPES)
    operators = _OPERATORS
    short_circuit_probes = _PROBES
    sequential_loop_clauses = ("bind(thread)",)
    loops_declare_index = True

    def remainder(self, dividend: str, divisor: int) -> str:
        return f"({dividend}) % {divisor}"

    def select(self, condition: str, if_true: str, if_false: str) -> str:
        return f"({condition} ? {if_true} : {if_false})"

    def convert(self, integer: str, to: Type) -> str:
        return f"({_TYPES[to]})({integer})"

    def equal(self, left: str, right: str, of: Type) -> str:
        return f"{left} == {right}"

    def subscript(self, array: str, index: str) -> str:
        return f"{array}[{index}]"

    def list_item(self, variable: Variable) -> str:
        if not variable.first and not variable.dynamic_length:
            return variable.name
        return f"{variable.name}[{variable.first}:{variable.dynamic_length or variable.length}]"

    def assign(self, target: str, value: str) -> str:
        return f"{target} = {value};"

    def call(self, name: str, arguments: list[str]) -> str:
        return f"{name}({', '.join(arguments)});"

    def reference(self, variable: Variable) -> str:
        return f"&{self.element(variable, '0')}"

    def dereference(self, name: str) -> str:
        return f"*{name}"

    def local_declaration(self, variable: Variable) -> str | None:
        return _declaration(variable)

    def program(self, kernels: list[Kernel]) -> str:
        main: list[Statement] = [f"kernel{kernel.number}();" for kernel in kernels]
        main += [f'printf("{len(kernels)} kernels, %d failed\\n", failures);', "return !!failures;"]
        functions = (function for kernel in kernels for function in _functions(kernel))
        return "\n\n".join([_START.rstrip(), *functions, _block("int main(void)", main)])
