"""A report with its options as the address of a feed, and back."""

from collections.abc import Sequence
from datetime import date
from urllib.parse import urlencode

from analysis.links import Parameters
from analysis.query_context import Query
from analysis.report_requests import CLOCKS, COMPARISONS, PERIODS, Options
from warehouse import reports
from workspace.directions import Direction
from workspace.errors import Refused

PATH = "/api/report/{name}.csv"


def of(query: Query) -> str | None:
    """Returns the address of the query's report, with its period and filters.

    There is none for a filter that allows no value, as an address would lose it.
    """
    report, selection = reports.get(query.report), query.selection
    if not all(selection.where.values()):
        return None
    options: dict[str, object] = {}
    if report.dated_by:
        days = {"from": selection.first_day, "to": selection.last_day}
        options |= {"period": selection.period} if selection.period else days
    if report.compares_periods and selection.compares_with_last_year:
        options["compare"] = "year"
    options["by"] = query.by or None
    options["clock"] = "working" if selection.counts_working_hours and report.durations else None
    if report.takes_direction and query.direction is Direction.INBOUND:
        options["direction"] = Direction.INBOUND.value
    options["budget"] = selection.budget if report.takes_budget else None
    given = {key: value for key, value in options.items() if value is not None}
    parameters = urlencode(given | dict(selection.where), doseq=True)
    return f"{PATH.format(name=report.name)}?{parameters}".removesuffix("?")


def options_in(name: str, parameters: Parameters) -> Options:
    """Reads a feed's parameters. Whatever is no option is a filter.

    A page makes the best of a mistyped address. A feed refuses it, as nobody would see that.
    """
    rest = {key: [value.strip() for value in values] for key, values in parameters.items()}

    def take(key: str, choices: Sequence[str] = ()) -> str | None:
        given = rest.pop(key, [])
        if len(given) > 1:
            raise Refused(f"Give {key} only once.")
        value = given[0] if given else None
        if choices and value is not None and value not in choices:
            raise Refused(f"There is no {key} {value}. Choose from: {', '.join(choices)}.")
        return value

    direction = take("direction", list(Direction))
    return Options(
        first_day=_day(take("from")),
        last_day=_day(take("to")),
        period=take("period", PERIODS),
        compare=take("compare", COMPARISONS) or "before",
        by=rest.pop("by", []),
        clock=take("clock", CLOCKS) or "elapsed",
        direction=Direction(direction) if direction else None,
        budget=_amount(take("budget")) if reports.get(name).takes_budget else None,
        where=rest,
    )


def _day(text: str | None) -> date | None:
    try:
        return None if text is None else date.fromisoformat(text)
    except ValueError as error:
        raise Refused(f"{text!r} is not a day such as 2026-03-01.") from error


def _amount(text: str | None) -> float | None:
    try:
        return None if text is None else float(text)
    except ValueError as error:
        raise Refused(f"{text!r} is not an amount such as 1500.50.") from error
