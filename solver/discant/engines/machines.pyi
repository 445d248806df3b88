from collections.abc import Callable, Mapping, Sequence

from discant.engines.diagram import Layer
from discant.engines.problem import Bools, Ints, Step, Values, Variable

class Machine:
    ban_cost: int
    """Unless it is 0, a pattern that bans a match charges this for it instead."""

class Stepper(Machine):
    def __init__(self, steps: Mapping[int, Step]) -> None: ...

class Follower(Machine):
    def __init__(self, layers: dict[int, Layer]) -> None: ...

class Differer(Machine):
    def __init__(
        self, variables: Sequence[Variable], other: Values, distance: int, groups_after: Sequence[int]
    ) -> None: ...

class Sorter(Machine):
    def __init__(self, variable: int, kinds: Ints) -> None: ...

def run_machine(
    machine: Machine, solutions: Ints, accepted: Bools, totals: Ints, watch: Callable[[], None]
) -> None: ...
