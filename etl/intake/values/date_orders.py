"""Decides whether a file's dates have the day, the month or a two-digit year first."""

from etl.intake import values
from etl.problems import Question
from etl.questions import Answers
from warehouse import sql

YEAR_FIRST = "ymd"
CHOICES = {
    "dmy": "Day first: 26/03/04 is 26 March 2004",
    YEAR_FIRST: "Year first: 26/03/04 is 4 March 2026",
}
# Dates on one or two days of the month, over this many years, are not day first.
MANY_YEARS = 8
# Most of the dates must be recent when read year first. Those start with a number above 12, so
# the only other way to read them is day first.
_EVIDENCE = """
    with differing as (
        select *, year(ymd) - year(current_date) between -10 and 1 as is_recent
        from times where ymd is distinct from dmy
    )
    select
        min(cell),
        strftime(arg_min(ymd, cell), '%-d %B %Y'),
        count(dmy) < count(*) / 2
        or (count(distinct year(dmy)) >= $many and count(distinct day(dmy)) <= 3),
        count(dmy) < count(*) or (
            max(ymd) - min(ymd) <= max(dmy) - min(dmy)
            and (
                max(dmy) - min(dmy) >= interval 360 days
                or bool_or(year(dmy) - year(current_date) not between -10 and 1))),
        count(*) filter (year(dmy) - year(current_date) between -10 and 1) = count(*)
    from differing where is_recent
    having count(*) > 0.8 * (select count(*) from differing)"""


def _evidence(connection: sql.Connection) -> tuple[str, str, bool, bool, bool] | None:
    """A date, its reading year first, and whether that order is certain and whether likely.

    The last is whether all dates are also recent if read day first.
    """
    if not sql.value(connection, "select count(*) from times where ymd is distinct from dmy"):
        return None
    return connection.execute(_EVIDENCE, {"many": MANY_YEARS}).fetchone()


def likely_columns(connection: sql.Connection) -> str:
    """The columns of the table `times` to go by before the order is settled."""
    evidence = _evidence(connection)
    return YEAR_FIRST if evidence and any(evidence[2:4]) else "dmy, mdy"


def resolve(
    connection: sql.Connection, answers: Answers, remembered: values.Remembered
) -> str | None:
    """The order of the dates in the table `times`, or None where it makes no difference."""
    name, title = values.DATE_ORDER.name, values.DATE_ORDER.title
    given = answers.given(name)
    if evidence := _evidence(connection):
        cell, as_year_first, is_certain, is_likely, can_be_day_first = evidence
        before = None if given else remembered(name)
        before = "dmy" if before == values.NEVER_IN_DOUBT else before
        if is_certain and not (given or before):
            return YEAR_FIRST
        # Earlier files may have been day first only by chance, so the dates must bear that out.
        holds = before == YEAR_FIRST or (before == "dmy" and can_be_day_first)
        earlier = before if holds else None
        if earlier or ((is_certain or is_likely) and given in (None, *CHOICES)):
            facts = f"{cell!r} may have its year first, and would then be {as_year_first}."
            return answers.to(Question(name, facts, title, CHOICES), earlier)
    if given == YEAR_FIRST:
        return given
    return values.resolve(connection, values.DATE_ORDER, answers, remembered)
