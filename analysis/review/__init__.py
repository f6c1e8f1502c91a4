"""A service review as plain values. The PDF and the workbook each lay the same one out.

It is written for a client, so it has none of the pages' advice on files and settings.
"""

from dataclasses import dataclass
from datetime import date

from analysis import held_up, order_lists, reasons, scope, segments, service, terms, words
from analysis.cards import Card
from analysis.chart_data import Ranking, TimeChart
from analysis.figures import Figures, Query, period_end
from analysis.review import tables
from analysis.review.tables import Table
from analysis.words import Sentence
from warehouse.metrics import MEASURES
from warehouse.metrics.dimensions import UNKNOWN
from workspace.errors import Refused
from workspace.plurals import counted, some

TITLE = "Service review"
MOST_CLIENTS_NAMED, LONGEST_COMMENT = 3, 5000


class NoOrders(Refused):
    """The period or client has no order to review."""


@dataclass(frozen=True)
class Review:
    """The sections of a service review. One without data is empty, or None."""

    figures: Figures
    # Empty for a business without clients.
    client: str
    period: str
    verdict: Sentence
    comment: str
    cards: list[Card]
    rates: Table
    # What the rates leave out.
    remarks: list[str]
    trend: TimeChart | None
    months: Table | None
    bridge: Ranking | None
    reasons: Table | None
    cycle_time: Table | None
    breakdowns: list[Table]
    missed: Query
    missed_orders: int
    # Each a term and what it means.
    definitions: list[tuple[str, str]]

    @property
    def heading(self) -> list[str]:
        sample = "Sample data" if self.figures.gateway.build.is_sample else ""
        return list(filter(None, [TITLE, self.client, self.period, sample]))


def of(figures: Figures, comment: str = "") -> Review:
    """Makes the review of all orders that the gateway shows in the selected period."""
    total = figures.total("otif")
    if not total:
        raise NoOrders(f"No order was due in this period: {scope.period(figures)}.")
    if len(comment) > LONGEST_COMMENT:
        raise Refused(f"A comment has up to {LONGEST_COMMENT:,} characters.")
    leading = service.leading_rate(total)
    rates = [rate for rate in dict.fromkeys([leading, *service.RATE_COLOURS]) if rate in total]
    year = _twelve_months(figures)
    months = tables.months(year)
    unjudged = f"None of the {counted(total['orders'], 'order')} of this period can be judged yet."
    verdict = service.sentence(figures) if leading in total else [unjudged]
    stalled = held_up.stalled_data(figures)
    return Review(
        figures=figures,
        client=_clients(figures),
        period=scope.period(figures),
        verdict=[*verdict, " ", *stalled] if stalled else verdict,
        comment=comment.strip(),
        cards=[service.rate_card(figures, rate) for rate in rates],
        rates=tables.rates(figures, rates),
        remarks=_remarks(figures),
        trend=service.trend(year, "month") if months else None,
        months=months,
        bridge=reasons.bridge(figures),
        reasons=tables.reasons(figures),
        cycle_time=tables.cycle_time(figures),
        breakdowns=tables.breakdowns(figures),
        missed=order_lists.query(figures, "missed", {}),
        missed_orders=total["missed_orders"],
        definitions=_definitions(figures, rates),
    )


def _clients(figures: Figures) -> str:
    if not figures.gateway.clients and segments.values(figures, "client_id").keys() - {UNKNOWN}:
        return "All clients, internal"
    names = [segments.name_of(figures, "client_id", each) for each in figures.gateway.clients]
    return some(names, MOST_CLIENTS_NAMED)


def _twelve_months(figures: Figures) -> Figures:
    last_day = figures.selection.last_day or figures.today
    year, month = divmod(12 * last_day.year + last_day.month - 12, 12)
    return figures.within(date(year, month + 1, 1), period_end(last_day.replace(day=1), "month"))


def _remarks(figures: Figures) -> list[str]:
    remarks = scope.not_in_service_rates(figures)
    if unknown := figures.total("otif")["unknown"]:
        remarks.append(f"For {counted(unknown, 'order')}, a promise or a date is not on record.")
    span = figures.selection.span
    if not span or span[1] >= figures.today:
        remarks.append(f"The data goes up to {words.moment(figures.gateway.now)}.")
    return remarks


def _definitions(figures: Figures, rates: list[str]) -> list[tuple[str, str]]:
    total = figures.total("otif")
    found = [("Terms", each) for each in terms.every_remark(figures)]
    found.append(
        (
            "Period",
            "An order counts in the period in which it was due. Days and times are those of "
            f"{figures.gateway.build.zone}.",
        )
    )
    found += [(MEASURES[rate].label, f"{MEASURES[rate].meaning}.") for rate in rates]
    found.append(("Rounding", "Changes are worked out before rounding, so they can differ by 0.1."))
    if total["overdue"]:
        found.append(("Overdue", "Past its promise, and still not done when the data ends."))
    if total["excused"]:
        found.append(("Net", "The rate without the orders that missed for an excused reason."))
    return [(term, meaning[0].upper() + meaning[1:]) for term, meaning in found]
