"""Print a Fortran program of random nested types and sequences of maps.

A model of OpenMP's reference counts follows each step, and gives the values that the host must
have afterwards. The program prints its failures, and then "done".
"""

import argparse
import itertools
import random
from collections.abc import Iterator
from dataclasses import dataclass, field


@dataclass
class Component:
    name: str
    is_allocatable: bool
    dimensions: list[range]
    # An integer has none.
    components: list["Component"]
    type_name: str = ""

    def shape(self) -> str:
        return parenthesize([f"{d.start}:{d.stop - 1}" for d in self.dimensions])

    def declare(self) -> str:
        kind = f"type({self.type_name})" if self.components else "integer"
        if self.is_allocatable:
            return f"{kind}, allocatable :: {self.name}{parenthesize([':'] * len(self.dimensions))}"
        return f"{kind} :: {self.name}{self.shape()}"


@dataclass(eq=False)
class Block:
    """A variable or an allocation, which is present on the device or not as a whole."""

    references: int = 0


@dataclass
class Element:
    path: str
    block: Block
    indices: tuple[int, ...]
    host: int = 0
    device: int = 0


@dataclass
class Part:
    """What a designator names, with all that it owns."""

    path: str
    component: Component
    elements: list[Element] = field(default_factory=list)
    blocks: list[Block] = field(default_factory=list)


def parenthesize(items: list[str]) -> str:
    return f"({', '.join(items)})" if items else ""


class Case:
    def __init__(self, draw: random.Random) -> None:
        self.draw = draw
        self.types: list[str] = []
        self.statements: list[str] = []
        self.parts: list[Part] = []
        self.entered: list[Part] = []
        variable = self.make_component("x", depth=3, is_derived=True)
        self.types.append(variable.declare())
        self.root = self.make_part("x", variable, None)

    def make_component(self, name: str, depth: int, is_derived: bool) -> Component:
        draw = self.draw
        rank = draw.randint(0, 1 if is_derived else 2)
        starts = [draw.randint(-1, 2) for _ in range(rank)]
        dimensions = [range(s, s + draw.randint(1, 2 if is_derived else 3)) for s in starts]
        result = Component(name, draw.random() < 0.6, dimensions, [])
        if is_derived:
            for index in range(draw.randint(2, 3)):
                nests = depth > 1 and (index == 1 or draw.random() < 0.2)
                result.components.append(self.make_component(f"c{index}", depth - 1, nests))
            result.type_name = f"t{len(self.types)}"
            body = [f"  {component.declare()}" for component in result.components]
            self.types += [f"type {result.type_name}", *body, "end type"]
        return result

    def make_part(self, path: str, component: Component, block: Block | None) -> Part:
        part = Part(path, component)
        self.parts.append(part)
        if component.is_allocatable:
            self.statements.append(f"allocate ({path}{component.shape()})")
        if component.is_allocatable or block is None:
            block = Block()
            part.blocks.append(block)
        if not component.components:
            self.statements.append(f"{path} = 0")
        for indices in itertools.product(*component.dimensions):
            element = path + parenthesize([str(index) for index in indices])
            if not component.components:
                part.elements.append(Element(element, block, indices))
            for inner in component.components:
                below = self.make_part(f"{element}%{inner.name}", inner, block)
                part.elements += below.elements
                part.blocks += below.blocks
        return part

    def enter(self) -> None:
        wholes = [p for p in self.parts if p.component.is_allocatable or p is self.root]
        part = self.draw.choice([self.root, self.draw.choice(wholes)])
        always = self.draw.random() < 0.2
        self.statements.append(f"!$omp target enter data map({'always, ' * always}to: {part.path})")
        for element in part.elements:
            if always or not element.block.references:
                element.device = element.host
        for block in part.blocks:
            block.references += 1
        self.entered.append(part)

    def exit(self) -> None:
        if not self.entered:
            return
        part = self.entered.pop(self.draw.randrange(len(self.entered)))
        kind = self.draw.choice(["from", "from", "release"])
        self.statements.append(f"!$omp target exit data map({kind}: {part.path})")
        for block in part.blocks:
            block.references -= 1
        for element in part.elements:
            if kind == "from" and not element.block.references:
                element.host = element.device

    def update(self) -> None:
        part = self.draw.choice(self.parts)
        path, elements = part.path, part.elements
        if not part.component.components:
            kept = [d[:: self.draw.choice([1, 2, -1])] for d in part.component.dimensions]
            path += parenthesize([f"{d[0]}:{d[-1]}:{d.step}" for d in kept])
            elements = [e for e in elements if e.indices in itertools.product(*kept)]
        direction = self.draw.choice(["to", "from"])
        self.statements.append(f"!$omp target update {direction}({path})")
        for element in elements:
            if element.block.references and direction == "to":
                element.device = element.host
            elif element.block.references:
                element.host = element.device

    def add(self, *, on_device: bool) -> None:
        for element in self.draw.choices(self.root.elements, k=6):
            term = self.draw.randint(1, 99)
            self.statements.append(f"{element.path} = {element.path} + {term}")
            if on_device and element.block.references:
                element.device += term
            else:
                element.host += term

    def launch(self) -> None:
        self.statements.append(self.draw.choice(["!$omp target", "!$omp target map(x)"]))
        self.add(on_device=True)
        self.statements.append("!$omp end target")

    def check(self, name: str) -> None:
        expected = sum(n * element.host for n, element in enumerate(self.root.elements, 1))
        self.statements.append(f"if (checksum() /= {expected}) print *, 'FAILED: {name}'")

    def write(self, name: str, steps: int) -> Iterator[str]:
        actions = [self.enter, self.exit, self.update, self.update, self.launch]
        for step in range(steps):
            self.add(on_device=False)
            self.draw.choice(actions)()
            self.check(f"{name}, step {step}")
        while self.entered:
            self.exit()
        self.check(f"{name}, at the end")
        yield from (f"subroutine {name}()", *self.types, *self.statements)
        yield from ("contains", "integer function checksum()", "checksum = 0")
        for weight, element in enumerate(self.root.elements, 1):
            yield f"checksum = checksum + {weight} * {element.path}"
        yield from ("end function", "end subroutine")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--count", type=int, default=4, help="of variables")
    parser.add_argument("--steps", type=int, default=20, help="for each variable")
    args = parser.parse_args()
    names = [f"case{index}" for index in range(args.count)]
    for name in names:
        print(*Case(random.Random(f"{args.seed} {name}")).write(name, args.steps), sep="\n")
    print(*(f"call {name}()" for name in names), "print '(a)', 'done'", "end", sep="\n")


if __name__ == "__main__":
    main()
