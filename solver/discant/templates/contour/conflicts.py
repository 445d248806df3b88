"""Why a template is impossible: the fewest of its demands that cannot all be met."""

from discant.engines.conflicts import minimal_conflict
from discant.engines.consistency import bans_of, consistent_domains
from discant.music.chant import ALPHABET
from discant.music.rule import Conflict
from discant.templates.contour.compiling import Compiled
from discant.templates.contour.template import Demand


def clashes(compiled: Compiled) -> tuple[Conflict, ...]:
    """One for each kind of demand. A chant's bars are the positions of its notes."""
    suite = compiled.suite
    demands = [
        *suite.demands,
        *(Demand(table, f"the rule {table.name}") for table in bans_of(compiled.rule_tables)),
    ]

    def possible(some: list[Demand]) -> bool:
        notes = {note for demand in some for note in demand.table.variables}
        numbers = {note: number for number, note in enumerate(notes)}
        tables = (demand.table.renamed(numbers) for demand in some)
        return consistent_domains(tables, [len(ALPHABET)] * len(notes)) is not None

    if possible(demands):
        names = dict.fromkeys(table.name for table in compiled.rule_tables if table.has_ban)
        return tuple(Conflict(name, (), f"the rule {name}, with the template as a whole") for name in names)
    groups: dict[tuple[str, str], set[int]] = {}
    demands.sort(key=lambda demand: max(demand.table.variables))
    for table, what in minimal_conflict(demands, possible):
        # A letter of the contour belongs to the later of the two notes that it compares.
        blamed = table.variables[1:] if table.name == "contour" else table.variables
        groups.setdefault((table.name, what), set()).update(blamed)
    return tuple(
        Conflict(name, tuple(note + 1 for note in sorted(notes)), f"{what} at {suite.place(sorted(notes))}")
        for (name, what), notes in groups.items()
    )
