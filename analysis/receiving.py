"""Dock-to-stock time: how long received goods wait until they are put away."""

from dataclasses import replace

from analysis import cards, segments, words
from analysis.cards import Card
from analysis.chart_data import Bar, Ranking, TimeUnit
from analysis.query_context import QueryContext, Row
from analysis.words import Sentence, Strong
from workspace.plurals import counted

MOST_SITES = 8


def total(context: QueryContext) -> Row:
    """The figures of the selected receipts. Empty unless some have a time to put away."""
    found = context.total("receiving") if context.can_read("receiving") else {}
    return found if "median_hrs" in found else {}


def sentence(context: QueryContext) -> Sentence:
    if not (found := total(context)):
        return []
    return [
        "Half of the receipts are put away within ",
        Strong(words.time_in(found, "median_hrs")),
        f" of arriving, and nine in ten within {words.time_in(found, 'p90_hrs')}. ",
    ]


def card(context: QueryContext) -> Card | None:
    if not (found := total(context)):
        return None
    note = f"Median of {counted(found['receipts'], 'receipt')}"
    before = context.total_before("receiving")
    made = cards.card("median_hrs", found, before, note, title="Dock to stock")
    waiting = found["not_put_away"]
    return replace(made, caution=f"{waiting:,} more not put away" if waiting else None)


def by_site(context: QueryContext) -> Ranking:
    """The sites that take longest, the slowest first."""
    slowest = context.query("receiving", "site_id").refined(
        "from report where receipts > 0 order by median_hrs desc, site_id"
    )
    rows = context.fetch(slowest, MOST_SITES).rows
    unit = TimeUnit.for_axis(rows, "median_hrs")
    bars = [
        Bar(
            segments.name_of(context, "site_id", row["site_id"]),
            row["median_hrs"] / unit.hours,
            f"{words.time_in(row, 'median_hrs')} of {row['receipts']:,}",
            key=row["site_id"],
        )
        for row in rows
    ]
    return Ranking(bars, f"Median, {unit.name.lower()}")
