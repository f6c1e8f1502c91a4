"""What an alert says: the warnings, findings and overdue orders that it has not sent before."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from typing import NamedTuple

from analysis import digest_content, today
from analysis.digest_content import DigestContent, Line
from analysis.links import Link
from analysis.query_context import Query, QueryContext
from analysis.words import Strong
from warehouse.gateway import Gateway
from workspace.plurals import counted

MOST_ORDERS_NAMED = 200
# It counts only the promise that is judged. An alert has Today's overdue orders in its place.
TO_CHASE = "orders_to_chase"
# Outboxes hold these ids, so another form would make every overdue order new again.
ORDER_NEWS_ID = "'overdue:' || left(md5(company_id || ' ' || order_id), 12)"
OVERDUE_LIST = Link("today", opened={"tab": "to_do", "list": "overdue"})


class News(NamedTuple):
    # None if nothing is new.
    content: DigestContent | None
    # All that holds now, whether it is new or not.
    news_ids: list[str]


def of(
    gateway: Gateway, whole: DigestContent, sent: Collection[str], public_url: str | None
) -> News:
    """Cuts a digest down to what is not among the ids in `sent`."""
    context = QueryContext(gateway)
    overdue_ids = _overdue_ids(context)
    new_ids = [each for each in overdue_ids if each not in sent]
    findings = [line for line in whole.findings if line.news_id != TO_CHASE]
    lines = [*whole.warnings, *findings]
    news_ids = [*(line.news_id for line in lines), *overdue_ids]
    if not new_ids and all(line.news_id in sent for line in lines):
        return News(None, news_ids)

    new_findings = [line for line in findings if line.news_id not in sent]
    # New findings on stale data still need the warnings that were sent before.
    alert = DigestContent(
        whole.name, whole.about, whole.is_sample, whole.warnings, new_findings, is_alert=True
    )
    if new_ids:
        total = _total_line(len(overdue_ids), len(new_ids), public_url)
        named = _order_lines(context, new_ids, public_url)
        alert = replace(alert, findings=[total, *new_findings], newly_overdue=named)
    return News(alert, news_ids)


def _overdue(context: QueryContext) -> Query:
    return today.to_do(context, "overdue", today.EVERYONE)


def _overdue_ids(context: QueryContext) -> list[str]:
    query = _overdue(context).refined(f"select {ORDER_NEWS_ID} from report")
    return [news_id for (news_id,) in context.fetch(query).values]


def _total_line(overdue: int, new: int, public_url: str | None) -> Line:
    of_them = f", {new:,} of them newly." if new < overdue else "."
    sentence = ["To chase: ", Strong(counted(overdue, "order")), f" overdue{of_them}"]
    return Line(sentence, digest_content.url_of(public_url, OVERDUE_LIST))


def _order_lines(
    context: QueryContext, new_ids: Sequence[str], public_url: str | None
) -> list[Line]:
    query = _overdue(context).refined(
        f"""from report where list_contains(string_split(getvariable('ids'), ' '), {ORDER_NEWS_ID})
        order by needed_by desc, company_id, order_id""",
        ids=" ".join(new_ids[:MOST_ORDERS_NAMED]),
    )
    rows = context.fetch(query).rows
    lines = [digest_content.order_line(context, row, public_url) for row in rows]
    if more := len(new_ids[MOST_ORDERS_NAMED:]):
        rest = f"And {counted(more, 'more order')}. The Today page lists them all."
        lines.append(Line([rest], digest_content.url_of(public_url, OVERDUE_LIST)))
    return lines
