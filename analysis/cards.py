"""A card is one figure with its change. A headline is what a page opens with."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from analysis import words
from analysis.query_context import Row
from analysis.words import Sentence
from warehouse.metrics import MEASURES
from warehouse.metrics.columns import Unit
from warehouse.metrics.measures import Better
from workspace.plurals import counted


@dataclass(frozen=True)
class Card:
    title: str
    value: str
    meaning: str
    # Lines below the figure, such as how many orders it rests on.
    notes: list[str]
    # Against the period before, with its sign.
    change: str | None = None
    better: Better = Better.NEITHER
    # A reason not to take the figure at face value.
    caution: str | None = None
    # That it is below its target, in words.
    shortfall: str | None = None
    # What a click opens on its page, to list exactly what it counts.
    opens: Mapping[str, str] | None = None


@dataclass(frozen=True)
class Headline:
    sentence: Sentence
    cards: list[Card]
    # What the figures leave out or rest on.
    remarks: list[str] = field(default_factory=list)
    # The one thing of that kind that a reader must not miss.
    caution: str = ""


def card(name: str, now: Row, before: Row, *notes: str, title: str | None = None) -> Card:
    """Makes the card for a measure of the catalogue.

    `before` is empty where there is nothing to compare with.
    """
    measure, is_working = MEASURES[name], "clock" in now
    change, meaning = None, f"{measure.meaning}."
    if name in now and name in before:
        change = _change(measure.unit, now[name], before[name], is_working)
    if change:
        earlier = words.in_unit(measure.unit, before[name], is_working)
        meaning += f" The change is against {earlier} in the period named under the title."
    value = words.in_unit(measure.unit, now.get(name), is_working)
    if is_working and measure.unit is Unit.HOURS:
        notes = (*notes, "In working hours")
    lines = [note for note in notes if note]
    return Card(title or measure.label, value, meaning, lines, change, measure.better)


def rests_on(name: str, row: Row, noun: str = "order") -> str:
    """Says how many rows a measure rests on, as in `of 240 orders`."""
    return f"of {counted(row.get(str(MEASURES[name].rests_on), 0), noun)}"


def _change(unit: Unit, now: float, before: float, is_working: bool) -> str | None:
    size = abs(now - before)
    written = f"{size:.1f} pts" if unit is Unit.PERCENT else words.in_unit(unit, size, is_working)
    if not any(digit in written for digit in "123456789"):
        return None
    return f"+{written}" if now > before else f"-{written}"
