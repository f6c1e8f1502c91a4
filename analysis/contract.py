"""How each month stands against the contract's targets, and the credit that is owed."""

from dataclasses import replace

from analysis import words
from analysis.query_context import Query, QueryContext, Row
from analysis.words import Sentence, Strong
from warehouse.metrics.dimensions import UNKNOWN
from warehouse.selection import Selection
from workspace.plurals import counted, some

COLUMNS = (
    "month",
    "measure",
    "within_hours",
    "target_pct",
    "actual_pct",
    "is_met",
    "credit",
    "currency",
)
MOST_NAMED = 3


def query(context: QueryContext) -> Query:
    """Returns the selected clients' whole months. A credit knows no other filter."""
    selection = context.selection
    clients = {name: wanted for name, wanted in selection.where.items() if name == "client_id"}
    days = Selection(selection.first_day, selection.last_day, clients).in_whole_months()
    return replace(context, selection=days).query("contract")


def rows(context: QueryContext) -> list[Row]:
    """Fetches the contract's rows. A supplier has none."""
    return [] if context.gateway.is_inbound else context.fetch(query(context)).rows


def verdict(context: QueryContext) -> Sentence:
    """Says how many of the monthly targets were missed, what that costs, and what is still open."""
    found = rows(context)
    decided = [row for row in found if "is_met" in row]
    missed = [row for row in decided if not row["is_met"]]
    targets = counted(len(decided), "monthly target")
    sentence: Sentence = []
    if missed and len(decided) == 1:
        sentence = [Strong("The month's target was missed"), f": {_miss(missed[0])}."]
    elif missed:
        verb = "was" if len(missed) == 1 else "were"
        share = Strong(f"{len(missed):,} of {targets} {verb} missed")
        sentence = [share, f"{_named(found, missed)}."]
    elif decided:
        met = "The month's target was met" if len(decided) == 1 else f"All {targets} were met"
        sentence = [Strong(met), "."]
    if credits := _credits(context):
        sentence += [" The credit is ", Strong(" and ".join(credits)), "."]
    for remark in _undecided(found):
        sentence.append(f" {remark}" if sentence else remark)
    return sentence


def _miss(row: Row) -> str:
    measure = words.value("measure", row["measure"])
    reached, target = words.percent(row["actual_pct"]), words.percent(row["target_pct"])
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
    sentences = []
    if months := sorted({row["month"] for row in found if not row["is_over"]}):
        named = some([f"{month:%B %Y}" for month in months], MOST_NAMED)
        sentences.append(f"The data does not yet go beyond {named}, so that is still open.")
    unknown = [row["measure"] for row in found if row["is_over"] and "actual_pct" not in row]
    if unknown:
        names = [words.value("measure", each) for each in dict.fromkeys(unknown)]
        sentences.append(
            f"The data cannot tell {counted(len(unknown), 'monthly figure')}: {', '.join(names)}."
        )
    return sentences
