"""The map of how orders flow between steps, connected from start to end at any level of detail."""

import heapq
from collections.abc import Iterator
from dataclasses import dataclass, replace
from graphlib import CycleError, TopologicalSorter

from analysis import words
from analysis.query_context import QueryContext, Row

# For each level of detail, the arrows that it has at least.
DETAILS = {"main": 1, "some": 16, "more": 36, "most": 80}
MOST_ARROWS_READ = 5000
# A step's name, or None. That is the start where an arrow comes from it, and else the end.
Step = str | None


@dataclass(frozen=True)
class Arrow:
    start: Step
    end: Step
    times: int
    # The wait between its steps, and that in words.
    median_hrs: float
    time: str
    leads_back: bool = False


@dataclass(frozen=True)
class Flow:
    arrows: list[Arrow]
    # Each step on the map, with how often it is taken.
    steps: dict[str, int]
    notes: list[str]


def of(context: QueryContext, detail: str) -> Flow:
    known = list(map(_arrow, context.rows("flow", limit=MOST_ARROWS_READ)))
    drawn = _with_ways_back(connected(known, DETAILS[detail]))
    steps = dict.fromkeys((arrow.end for arrow in drawn if arrow.end is not None), 0)
    for arrow in known:
        if arrow.end in steps:
            steps[arrow.end] += arrow.times
    notes = (
        ["Dashed arrows go against the main way."]
        if any(arrow.leads_back for arrow in drawn)
        else []
    )
    if len(drawn) < len(known):
        share = 100 * sum(arrow.times for arrow in drawn) / sum(arrow.times for arrow in known)
        notes.append(
            f"These are {len(drawn)} of {len(known):,} arrows, with {words.percent(share)} of the "
            "moves. The export has them all."
        )
    if len(known) == MOST_ARROWS_READ:
        notes.append("There are rarer arrows still, which the steps' numbers leave out.")
    return Flow(drawn, steps, notes)


def _arrow(row: Row) -> Arrow:
    wait = row.get("median_wait_hrs")
    time = "" if wait is None else words.time_in(row, "median_wait_hrs")
    return Arrow(row.get("previous_state"), row.get("state"), row["times"], wait or 0, time)


def connected(arrows: list[Arrow], fewest: int) -> list[Arrow]:
    """The commonest arrows, each with the busiest way to it from the start and on to the end."""
    ways_in = _busiest_ways([(arrow.start, arrow.end, arrow) for arrow in arrows])
    ways_out = _busiest_ways([(arrow.end, arrow.start, arrow) for arrow in arrows])
    chosen: dict[Arrow, None] = {}
    for arrow in arrows:
        if len(chosen) >= fewest:
            break
        if arrow.start in ways_in and arrow.end in ways_out:
            way_in = list(_way_from(arrow.start, ways_in))[::-1]
            chosen |= dict.fromkeys([*way_in, arrow, *_way_from(arrow.end, ways_out)])
    return list(chosen)


def _busiest_ways(links: list[tuple[Step, Step, Arrow]]) -> dict[Step, Arrow | None]:
    """Grows a tree from None, always by the busiest arrow. Gives each step's arrow in that tree."""
    leaving: dict[Step, list[tuple[int, int]]] = {}
    for place, (near, _, arrow) in enumerate(links):
        leaving.setdefault(near, []).append((-arrow.times, place))
    ways: dict[Step, Arrow | None] = {None: None}
    within_reach = sorted(leaving.get(None, []))
    while within_reach:
        _, far, arrow = links[heapq.heappop(within_reach)[1]]
        if far not in ways:
            ways[far] = arrow
            for link in leaving.get(far, []):
                heapq.heappush(within_reach, link)
    return ways


def _way_from(step: Step, ways: dict[Step, Arrow | None]) -> Iterator[Arrow]:
    while arrow := ways[step]:
        yield arrow
        step = arrow.start if arrow.end == step else arrow.end


def _with_ways_back(arrows: list[Arrow]) -> list[Arrow]:
    """Marks the arrows that lead back.

    The main way comes first, so an arrow that would close a circle is the way back.
    """
    forward: dict[str, set[str]] = {}
    return [replace(arrow, leads_back=not _added_without_cycle(forward, arrow)) for arrow in arrows]


def _added_without_cycle(forward: dict[str, set[str]], arrow: Arrow) -> bool:
    if arrow.start is None or arrow.end is None:
        return True
    forward.setdefault(arrow.start, set()).add(arrow.end)
    try:
        TopologicalSorter(forward).prepare()
    except CycleError:
        forward[arrow.start].discard(arrow.end)
        return False
    return True
