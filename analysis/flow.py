"""How orders flow between states."""

from dataclasses import dataclass
from graphlib import CycleError, TopologicalSorter

from analysis.figures import Figures

MOST_ARROWS = 18


@dataclass(frozen=True)
class Arrow:
    start: str
    end: str
    times: int
    # In the state that it starts from.
    median_hrs: float
    leads_back: bool


@dataclass(frozen=True)
class Flow:
    # The commonest first.
    arrows: list[Arrow]
    notes: list[str]

    @property
    def states(self) -> list[str]:
        return list(dict.fromkeys(end for arrow in self.arrows for end in (arrow.start, arrow.end)))


def between_states(figures: Figures) -> Flow:
    commonest = figures.query("states", "next_state").refined(
        "select *, count(*) over () as kinds from report order by stays desc, state, next_state"
    )
    rows, arrows = figures.fetch(commonest, MOST_ARROWS).rows, []
    forward: dict[str, set[str]] = {}
    for row in rows:
        start, end = row["state"], row["next_state"]
        leads_back = not _added_without_cycle(forward, start, end)
        arrows.append(Arrow(start, end, row["stays"], row["median_hrs"], leads_back))
    notes = [
        "Each arrow gives how often, and the median time before the step. Dashed arrows loop back."
    ]
    if rows and rows[0]["kinds"] > len(arrows):
        notes.append(f"The {len(arrows)} commonest of {rows[0]['kinds']:,} are drawn.")
    return Flow(arrows, notes)


def _added_without_cycle(forward: dict[str, set[str]], start: str, end: str) -> bool:
    """Arrows come commonest first, so one that would close a circle is the way back."""
    forward.setdefault(start, set()).add(end)
    try:
        TopologicalSorter(forward).prepare()
    except CycleError:
        forward[start].discard(end)
        return False
    return True
