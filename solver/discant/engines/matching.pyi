from collections.abc import Sequence

from discant.engines.counters import Counters
from discant.engines.machines import Machine
from discant.engines.networks import Network

class Matcher(Machine):
    def __init__(
        self, network: Network, sizes: Sequence[int], counters: Counters | None = None, last: int = -1
    ) -> None: ...
