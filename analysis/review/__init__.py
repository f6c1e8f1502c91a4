"""A service review as plain values. The PDF and the workbook each lay the same one out.

Of inbound orders it is a supplier's scorecard. It is written for a client or a supplier, so it has
none of the pages' advice on files and settings.
"""

from dataclasses import dataclass, replace
from datetime import date

from analysis import (
    contract,
    order_lists,
    reasons,
    scope,
    segments,
    service,
    staleness,
    terms,
    words,
)
from analysis.cards import Card
from analysis.chart_data import Ranking, TimeChart
from analysis.query_context import Query, QueryContext, period_end
from analysis.review import contract_table, supplier, tables
from analysis.review.tables import Table
from analysis.words import Sentence
from warehouse.metrics import MEASURES
from warehouse.metrics.dimensions import UNKNOWN
from workspace.errors import Refused
from workspace.plurals import counted, some

TITLE = "Service review"
MOST_CLIENTS_NAMED, LONGEST_COMMENT = 3, 5000


class NoOrders(Refused):
    """The period, client or supplier has no order to review."""


@dataclass(frozen=True)
class Review:
    """The sections of a service review. One without data is empty, or None."""

    context: QueryContext
    title: str
    # The client or the supplier. Empty for a business without clients.
    name: str
    period: str
    verdict: Sentence
    contract: Table | None
    comment: str
    cards: list[Card]
    rates: Table
    # What the rates leave out.
    remarks: list[str]
    trend: TimeChart | None
    months: Table | None
    bridge: Ranking | None
    reasons: Table | None
    # Cycle times, or a supplier's lead time.
    times: Table | None
    breakdowns: list[Table]
    orders: Query
    missed: Query
    missed_orders: int
    # Each a term and what it means.
    definitions: list[tuple[str, str]]
    # Only a client's review has these two.
    volume: Table | None = None
    transit: Table | None = None
    # Only a scorecard has the rest. This names the clients whom the supplier delivers for.
    on_behalf_of: str = ""
    short_products: Table | None = None
    overdue: Query | None = None
    lines: Query | None = None

    @property
    def heading(self) -> list[str]:
        sample = "Sample data" if self.context.gateway.build.is_sample else ""
        # One supplier can get a scorecard for each client, and their files must differ in name.
        is_of_one = self.on_behalf_of and len(self.context.gateway.clients) == 1
        client = f"for {self.on_behalf_of}" if is_of_one else ""
        return list(filter(None, [self.title, self.name, client, self.period, sample]))


def of(context: QueryContext, comment: str = "") -> Review:
    """Makes the review of all orders that the gateway shows in the selected period."""
    made = _of_orders(context, comment, TITLE, _clients(context), "orders")
    return replace(
        made,
        times=tables.cycle_time(context),
        volume=tables.volume(context),
        transit=tables.transit(context),
    )


def of_supplier(context: QueryContext, comment: str = "") -> Review:
    """Makes the scorecard of the one supplier that the selection is filtered by."""
    name = supplier.name(context)
    if not context.total("otif"):
        months = context.within(None, None).over_time("otif", "month")
        latest = f" The latest is due in {months[-1]['period']:%B %Y}." if months else ""
        period = scope.period(context)
        raise NoOrders(f"No order from {name} was due in this period: {period}.{latest}")
    made = _of_orders(context, comment, supplier.TITLE, name, supplier.ORDERS)
    overdue = supplier.overdue(context)
    return replace(
        made,
        verdict=[*made.verdict, *supplier.sentences(context)],
        times=supplier.lead_time(context),
        on_behalf_of="" if UNKNOWN in context.gateway.clients else _clients(context),
        short_products=supplier.short_products(context),
        overdue=overdue if context.count(overdue) else None,
        lines=context.query(supplier.LINES) if context.total("lines") else None,
    )


def _of_orders(context: QueryContext, comment: str, title: str, name: str, listing: str) -> Review:
    """Makes the sections that both directions have. `listing` is the report with every order."""
    total = context.total("otif")
    if not total:
        raise NoOrders(f"No order was due in this period: {scope.period(context)}.")
    if len(comment) > LONGEST_COMMENT:
        raise Refused(f"A comment has up to {LONGEST_COMMENT:,} characters.")
    leading = service.leading_rate(total)
    rates = [rate for rate in dict.fromkeys([leading, *service.RATE_COLOURS]) if rate in total]
    year = _twelve_months(context)
    months = tables.months(year)
    unjudged = f"None of the {counted(total['orders'], 'order')} of this period can be judged yet."
    # A contract goes by net rates of whole months, so no other figure is set against a target.
    agreed = contract_table.of(context)
    if leading not in total:
        verdict = [unjudged]
    elif agreed:
        overall = service.sentence(context, with_target=False)
        # The contract's figures are net, so they differ from the ones that follow.
        lead_in = " Counting excused misses too, " if total["excused"] else " In all, "
        verdict = [*contract.verdict(context), lead_in, *overall]
    else:
        verdict = service.sentence(context)
    stalled = staleness.stalled_data(context)
    return Review(
        context=context,
        title=title,
        name=name,
        period=scope.period(context),
        verdict=[*verdict, " ", *stalled] if stalled else verdict,
        contract=agreed,
        comment=comment.strip(),
        cards=[service.rate_card(context, rate, with_target=not agreed) for rate in rates],
        rates=tables.rates(context, rates, with_targets=not agreed),
        remarks=_remarks(context),
        trend=service.trend(year, "month", with_default=not agreed) if months else None,
        months=months,
        bridge=reasons.bridge(context),
        reasons=tables.reasons(context),
        times=None,
        breakdowns=tables.breakdowns(context),
        orders=context.query(listing),
        missed=context.narrowed(**order_lists.LISTS["missed"].where).query(listing),
        missed_orders=total["missed_orders"],
        definitions=_definitions(context, rates),
    )


def _clients(context: QueryContext) -> str:
    if not context.gateway.clients and segments.values(context, "client_id").keys() - {UNKNOWN}:
        return "All clients, internal"
    names = [segments.name_of(context, "client_id", each) for each in context.gateway.clients]
    return some(names, MOST_CLIENTS_NAMED)


def _twelve_months(context: QueryContext) -> QueryContext:
    last_day = context.selection.last_day or context.today
    year, month = divmod(12 * last_day.year + last_day.month - 12, 12)
    return context.within(date(year, month + 1, 1), period_end(last_day.replace(day=1), "month"))


def _remarks(context: QueryContext) -> list[str]:
    remarks = scope.not_in_service_rates(context)
    if unknown := context.total("otif")["unknown"]:
        remarks.append(f"For {counted(unknown, 'order')}, a promise or a date is not on record.")
    span = context.selection.span
    if not span or span[1] >= context.today:
        remarks.append(f"The data goes up to {words.moment(context.gateway.now)}.")
    return remarks


def _definitions(context: QueryContext, rates: list[str]) -> list[tuple[str, str]]:
    total = context.total("otif")
    found = [("Terms", each) for each in terms.every_remark(context)]
    found += contract_table.definitions(context)
    found.append(
        (
            "Period",
            "An order counts in the period in which it was due. Days and times are those of "
            f"{context.gateway.build.zone}.",
        )
    )
    found += [(MEASURES[rate].label, f"{MEASURES[rate].meaning}.") for rate in rates]
    found.append(("Rounding", "Changes are worked out before rounding, so they can differ by 0.1."))
    is_inbound = context.gateway.is_inbound
    if context.count(supplier.overdue(context)) if is_inbound else total["overdue"]:
        done = "received" if is_inbound else "done"
        found.append(("Overdue", f"Past its promise, and still not {done} when the data ends."))
    if total["excused"]:
        found.append(("Net", "The rate without the orders that missed for an excused reason."))
    return [(term, meaning[0].upper() + meaning[1:]) for term, meaning in found]
