"""How each month stands against the contract's targets, and the credit that is owed."""

from dataclasses import replace

from analysis import targets, words
from analysis.query_context import Query, QueryContext, Row
from analysis.words import Sentence, Strong
from warehouse.metrics.dimensions import UNKNOWN
from warehouse.selection import Selection
from workspace.plurals import counted, some

MOST_NAMED = 3


def query(context: QueryContext) -> Query:
    """Returns the selected clients' whole months. A credit knows no other filter."""
    selection = context.selection
    clients = {name: wanted for name, wanted in selection.where.items() if name == "client_id"}
    days = Selection(selection.first_day, selection.last_day, clients).in_whole_months()
    # By its name, the period of a feed moves on with the data.
    return replace(context, selection=replace(days, period=selection.period)).query("contract")


def rows(context: QueryContext) -> list[Row]:
    """Fetches the contract's rows. A supplier has none."""
    return [] if context.gateway.is_inbound else context.fetch(query(context)).rows


def verdict(context: QueryContext) -> Sentence:
    """Says how many of the monthly targets were missed, what that costs, and what is still open."""
    found = rows(context)
    decided = [row for row in found if "is_met" in row]
    missed = [row for row in decided if not row["is_met"]]
    monthly = counted(len(decided), "monthly target")
    sentence: Sentence = []
    if missed and len(decided) == 1:
        sentence = [Strong("The month's target was missed"), f": {_miss(missed[0])}."]
    elif missed:
        verb = "was" if len(missed) == 1 else "were"
        share = Strong(f"{len(missed):,} of {monthly} {verb} missed")
        sentence = [share, f"{_named(found, missed)}."]
    elif decided:
        met = "The month's target was met" if len(decided) == 1 else f"All {monthly} were met"
        sentence = [Strong(met), "."]
    if decided and context.total("otif").get("excused"):
        sentence.append(" That is net of excused misses.")
    if credits := _credits(context):
        sentence += [" The credit is ", Strong(" and ".join(credits)), "."]
    for remark in _undecided(found):
        sentence.append(f" {remark}" if sentence else remark)
    return sentence


def _miss(row: Row) -> str:
    measure = words.value("measure", row["measure"])
    reached, target = targets.written(row["shown_pct"]), targets.written(row["target_pct"])
    return f"{measure} was {reached} in {row['month']:%B}, against {target}"


def _named(found: list[Row], missed: list[Row]) -> str:
    """Names the clients that missed or, of one client's misses, a few."""
    if len({row["client_id"] for row in found}) > 1:
        names = [row["client_name"] for row in missed if row["client_id"] != UNKNOWN]
        return f", for {some(list(dict.fromkeys(names)), MOST_NAMED)}" if names else ""
    return f": {'; '.join(map(_miss, missed))}" if len(missed) < MOST_NAMED else ""


def _credits(context: QueryContext) -> list[str]:
    """Words the credit in each currency."""
    summed = query(context).refined("""
        select currency, sum(credit) as credit from report where credit > 0
        group by currency order by currency""")
    return [
        words.money(row["credit"], row.get("currency"), is_exact=True)
        for row in context.fetch(summed).rows
    ]


def _undecided(found: list[Row]) -> list[str]:
    still_open = [row for row in found if not row["is_over"]]
    unknown = [row for row in found if row["is_over"] and "actual_pct" not in row]
    return [
        f"{opening}: {_by_month(listed, found)}."
        for opening, listed in [("Still open", still_open), ("No data to judge", unknown)]
        if listed
    ]


def _by_month(listed: list[Row], found: list[Row]) -> str:
    """Names months, each with its measures unless all of them are listed."""
    parts = []
    for month in sorted({row["month"] for row in listed}):
        own, every = (
            dict.fromkeys(words.value("measure", r["measure"]) for r in rows if r["month"] == month)
            for rows in (listed, found)
        )
        parts.append(f"{month:%B %Y}" + ("" if len(own) == len(every) else f" ({', '.join(own)})"))
    return some(parts, MOST_NAMED)


def in_force(context: QueryContext, client: str | None) -> dict[str, str]:
    """Words the target that a client has for each measure, wherever that comes from."""
    found = context.gateway.query(
        """select measure, target_pct, credit_per_point::double, currency from mart_client_targets
        where client_id = getvariable('client')""",
        {"client": client},
    )
    return {
        measure: targets.written(target)
        + (f", {words.money(rate, currency)} a point" if rate else "")
        for measure, target, rate, currency in found.fetchall()
    }
