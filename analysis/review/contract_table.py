"""The table that a review opens with: each month against the contract's targets."""

from analysis import contract, targets, words
from analysis.query_context import QueryContext, Row
from analysis.review import tables
from analysis.review.tables import Table
from warehouse.metrics.columns import Column, Unit


def of(context: QueryContext) -> Table | None:
    """Makes the table, or None where no client of the review has a target."""
    rows = contract.rows(context)
    if not rows:
        return None
    is_of_several = len({row["client_id"] for row in rows}) > 1
    has_two_decimals = any(row["target_pct"] != round(row["target_pct"], 1) for row in rows)
    columns = [
        *([tables.known("client_name")] if is_of_several else []),
        tables.own("name", Unit.TEXT, "Measure"),
        tables.own("month_name", Unit.TEXT, "Month"),
        tables.own("counts", Unit.TEXT, "Count"),
        _rate("shown_pct", "Reached", has_two_decimals),
        _rate("target_pct", "Target", has_two_decimals),
        tables.own("result", Unit.TEXT, "Result"),
        *map(tables.known, ("credit", "currency")),
    ]
    note = "Whole months, net of excused misses."
    return tables.table("Contract", columns, list(map(_worded, rows)), note)


def _rate(name: str, label: str, has_two_decimals: bool) -> Column:
    if has_two_decimals:
        return tables.own(name, Unit.QUANTITY, f"{label}, %")
    return tables.own(name, Unit.PERCENT, label)


def _worded(row: Row) -> Row:
    counts = [words.exact(row[name]) for name in ("met_count", "judged_count") if name in row]
    return row | tables.filled(
        name=_measure(row),
        month_name=f"{row['month']:%B %Y}",
        counts=" of ".join(counts) or None,
        result=_result(row),
    )


def definitions(context: QueryContext) -> list[tuple[str, str]]:
    """States each credit's rate and cap, and how the timed measures are counted."""
    rows = contract.rows(context)
    is_of_several = len({row["client_id"] for row in rows}) > 1
    rates = [
        (f"{row['client_name']}, " if is_of_several else "") + _credit_rate(row)
        for row in rows
        if "credit_per_point" in row
    ]
    found = [("Credit", each) for each in dict.fromkeys(rates)]
    if any("within_hours" in row for row in rows):
        timed = (
            "The hours run from arrival, with nights and weekends. What is still waiting after "
            "them has missed. It counts in the month in which it arrived."
        )
        found.append(("Within hours", timed))
    return found


def _measure(row: Row) -> str:
    name = words.value("measure", row["measure"])
    if "within_hours" not in row:
        return name
    return f"{name.removesuffix(' in time')} within {words.exact(row['within_hours'])} h"


def _result(row: Row) -> str:
    if "is_met" in row:
        return "Met" if row["is_met"] else "Missed"
    return "No data" if row["is_over"] else "Still open"


def _credit_rate(row: Row) -> str:
    rate, cap = (
        words.money(row.get(name), row.get("currency"), is_exact=True)
        for name in ("credit_per_point", "credit_cap")
    )
    limit = f", up to {cap} a month" if "credit_cap" in row else ""
    return (
        f"{_measure(row)}: {rate} for each point or part of a point below "
        f"{targets.written(row['target_pct'])}{limit}."
    )
