"""What a digest says, as plain values. Mail, Slack and Teams each lay it out."""

from dataclasses import dataclass, field

from analysis import directions, findings, overview, scope, service, staleness, today, words
from analysis.cards import Card
from analysis.links import Link
from analysis.query_context import QueryContext, Row
from analysis.words import Sentence, Strong
from warehouse.gateway import Gateway
from warehouse.metrics.dimensions import UNKNOWN
from warehouse.selection import Selection
from workspace.plurals import counted

DAYS = "30"
MOST_ORDERS, LONGEST_NAME = 10, 80
NO_LINKS = "There are no links, as no admin has entered the address of Orderlens under Sending."


@dataclass(frozen=True)
class Line:
    sentence: Sentence
    # The whole URL, if the settings give Orderlens one.
    link: str | None = None
    # For a warning or a finding: what it is about. An alert sends it if this is new.
    news_id: str = ""


@dataclass(frozen=True)
class DigestContent:
    name: str
    # Its period, and how far the data goes.
    about: str
    is_sample: bool
    warnings: list[Line]
    findings: list[Line]
    summary: list[Line] = field(default_factory=list)
    cards: list[Card] = field(default_factory=list)
    today: list[Line] = field(default_factory=list)
    is_alert: bool = False
    newly_overdue: list[Line] = field(default_factory=list)

    @property
    def subject(self) -> str:
        """The subject line, which holds nothing from the data but figures."""
        parts = [f"{card.title} {card.value}" for card in self.cards[:1]]
        if self.warnings:
            parts.insert(0, counted(len(self.warnings), "warning"))
        if self.findings or not parts:
            parts.append(counted(len(self.findings), "new finding" if self.is_alert else "finding"))
        sample = " (sample data)" if self.is_sample else ""
        return f"Orderlens {self.name}{sample}: {', '.join(parts)}"


def of(gateway: Gateway, name: str, public_url: str | None, sender: str = "") -> DigestContent:
    gateway = gateway.facing(directions.usual(QueryContext(gateway)))
    # A client's digest is about what is sent for it, unless all its orders are inbound.
    with_inbound = gateway.is_inbound or not gateway.clients
    context = QueryContext(gateway, Selection().in_period(DAYS, gateway.now.date()))
    headline, due = overview.headline(context), today.headline(context)
    # The Overview is the first page, and so has no path.
    summary = Line(_summary(context), url_of(public_url, Link("", context.selection)))
    to_do = []
    if due.cards:
        to_do = [Line(due.sentence, url_of(public_url, Link("today", direction=context.direction)))]
        rows = context.rows("today", limit=MOST_ORDERS)
        to_do += [order_line(context, row, public_url) for row in rows]
    return DigestContent(
        name=name,
        about=f"{scope.with_comparison(context)}. The data goes up to {words.moment(gateway.now)}."
        + (f" From {sender}." if sender else "")
        + ("" if public_url or gateway.clients else f" {NO_LINKS}"),
        is_sample=gateway.build.is_sample,
        warnings=[Line(sentence, None, each) for each, sentence in _warnings(context).items()],
        findings=[
            Line(each.sentence, url_of(public_url, each.link), each.finding_id)
            for each in findings.ranked(context, with_inbound)
        ],
        summary=[summary] if summary.sentence else [],
        cards=[card for card in headline.cards if card.value != words.NOTHING],
        today=to_do,
    )


def _summary(context: QueryContext) -> Sentence:
    if service.is_judged(context) or not service.has_data(context):
        return overview.headline(context).sentence
    return ["No order that was due in these days can be judged."]


def _warnings(context: QueryContext) -> dict[str, Sentence]:
    gateway = context.gateway
    found = staleness.causes(gateway)
    if late := today.data_ends(context, "this message"):
        found["late_feed"] = late[0]
    elif gateway.clients and staleness.unfinished_refresh(gateway.workspace) is not None:
        found["late_feed"] = [Strong(f"The data goes only up to {words.moment(gateway.now)}.")]
    for result in gateway.check_results:
        if result.check == "freshness":
            found["old_count"] = [result.message]
    return found


def url_of(public_url: str | None, link: Link) -> str | None:
    return f"{public_url}{link}".removesuffix("?") if public_url else None


def order_line(context: QueryContext, row: Row, public_url: str | None) -> Line:
    """Names an order of the report `today`, with what it needs and the link to it."""
    need, step = words.value("need", row["need"]).lower(), row["next_step"]
    names = [row.get(name, UNKNOWN) for name in ("supplier_id", "client_name", "site_name")]
    where = ", ".join(words.cut(name, LONGEST_NAME) for name in names if name != UNKNOWN)
    sentence = [
        Strong(words.cut(row["order_id"], LONGEST_NAME)),
        f" ({where})" if where else "",
        f": {need}, to {step} by {words.day(row['needed_by'])}.",
        " It can still be on time." if row["need"] == "overdue" and row["can_be_saved"] else "",
    ]
    opened = {"order": row["order_id"], "company": row["company_id"]}
    link = Link("order", opened=opened, direction=context.direction)
    return Line(sentence, url_of(public_url, link))
