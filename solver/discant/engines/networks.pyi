from collections.abc import Sequence

from discant.engines.problem import Pattern, Variable

class Network:
    def __len__(self) -> int: ...

class Tests:
    def __init__(self, variables: Sequence[Variable]) -> None: ...

def network_of(tests: Tests, patterns: Sequence[Pattern]) -> Network: ...
