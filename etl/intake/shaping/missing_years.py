"""Gives a year to dated columns that name only a month or a week, such as `Jan` or `Week 7`."""

import re
from itertools import accumulate, pairwise

from etl.intake.shaping import dated_columns
from etl.intake.shaping.dated_columns import DATE, VALUE, WEEK
from etl.intake.stages import Mapped
from etl.problems import FileWarning, Question, WarningKind
from etl.questions import Answers
from etl.readers.cells import Cells
from warehouse import sql
from workspace.errors import Refused

NAME, LAST_ZEROS = "year", "last_zeros"
YEAR = r"(?:19|20)\d\d"
LAST_WEEK = 53
# Weeks 1 to 13 or fewer may be those of a month, a quarter or a plan.
WEEKS_OF_A_QUARTER = 13
# A full date is mostly the day of the export or of a count.
_FULL_DATE = re.compile(rf"{YEAR}([-_./])\d\d?\1\d\d?|\d\d?([-_./])\d\d?\2{YEAR}")
# A column such as "Total 2025" may be there to compare with.
_COMPARISON = re.compile(r"(?i)total|sum|av[eg]|sales|sold|prev|prior|last|budget|target|vs|ytd")
_FINANCIAL = re.compile(r"(?i)(?<![a-z])(fy|fiscal|financial)")


def complete(cells: Cells, mapped: Mapped, answers: Answers) -> None:
    """Writes the year into the column `date`, unless a column of years is mapped beside it."""
    if not cells.is_unpivoted or [DATE] not in mapped.import_config.mapping.values():
        return
    numbers = _earliest_first(dated_columns.without_years(cells, cells.dated_columns))
    if not numbers:
        return
    _check(cells, numbers)
    names = list(numbers)
    turns = (later < earlier for earlier, later in pairwise(numbers.values()))
    years_on = list(accumulate(turns, initial=0))
    year = _first_year(cells, numbers, years_on[-1], answers)
    kind = "W" if WEEK.fullmatch(names[0]) else ""
    periods = [
        f"{year + on}-{kind}{numbers[name]:02}" for name, on in zip(names, years_on, strict=True)
    ]
    if mapped.dataset.dated_by:
        _empty_those_to_come(cells, dict(zip(names, periods, strict=True)), answers)
    date = cells.column(DATE)
    cells.connection.execute(
        f"""update cells set {date} = $periods[list_position($names, {date})]
        where list_contains($names, {date})""",
        {"names": names, "periods": periods},
    )


def _earliest_first(numbers: dict[str, int]) -> dict[str, int]:
    steps = [later - earlier for earlier, later in pairwise(numbers.values())]
    return dict(reversed(numbers.items())) if steps.count(-1) > steps.count(1) else numbers


def _check(cells: Cells, numbers: dict[str, int]) -> None:
    if odd := [name for name, number in numbers.items() if not 1 <= number <= LAST_WEEK]:
        raise Refused(
            f"The column {odd[0]} is no week of a calendar, whose weeks run from 1 to {LAST_WEEK}. "
            "Name each column by its week or its first day, such as 2026-W10 or 2026-03-02."
        )
    if cells.pull:
        raise Refused(
            "The columns name months or weeks without a year. Let the query give a column `year`."
        )


def _first_year(cells: Cells, numbers: dict[str, int], turns: int, answers: Answers) -> int:
    first, *_, last = numbers

    def span(year: int) -> str:
        return f"{first} {year} to {last} {year + turns}"

    texts = _texts_about(cells)
    years = _years_in(texts)
    starts_year = numbers[first] == 1
    is_open = (_FINANCIAL.search(texts) and not starts_year and not turns) or (
        WEEK.fullmatch(first) and starts_year and len(numbers) <= WEEKS_OF_A_QUARTER
    )
    is_named = years and years == list(range(years[0], years[0] + turns + 1))
    named = str(years[0]) if is_named and not is_open else None
    now = sql.value(cells.connection, "select year(current_date)")
    offered = sorted({*range(now - 3, now + 2), *years}, reverse=True)
    facts = f"The columns {first} to {last} have no year of their own."
    choices = {str(year): span(year) for year in offered}
    choice = answers.to(Question(NAME, facts, "Which year are the columns of?", choices), named)
    if not re.fullmatch(YEAR, choice):
        raise Refused(f"The answer to {NAME} is a year, such as {now}.")
    return int(choice)


def _texts_about(cells: Cells) -> str:
    """The names of the file and its sheet, the titles, and the headers that may say the year."""
    headers = [name for name in cells.header[1:] if not _COMPARISON.search(name)]
    titles = [cell for row in cells.titles for cell in row]
    return " | ".join([cells.title, *titles, cells.header[0], *headers])


def _years_in(texts: str) -> list[int]:
    """The years that a text names. `2025/26` names two."""
    years = set()
    pattern = rf"(?<!\d)({YEAR})(?:[-/_–](\d\d))?(?!\d)"
    for year, short in re.findall(pattern, _FULL_DATE.sub(" ", texts)):
        years.add(int(year))
        if short and int(short) == (int(year) + 1) % 100:
            years.add(int(year) + 1)
    return sorted(years)


def _empty_those_to_come(cells: Cells, periods: dict[str, str], answers: Answers) -> None:
    """Empties the last periods if they hold only zeros, as a sheet for a whole year has them.

    `periods` gives each column's month or week, such as 2026-03 or 2026-W10.
    """
    connection, names = cells.connection, list(periods)
    date, value = cells.column(DATE), cells.column(VALUE)
    last_filled, now = sql.row(
        connection,
        f"""select max(list_position(?, {date})), strftime(current_date, ?) from cells
        where not regexp_full_match({value}, '0+([.,]0+)?')""",
        [names, "%G-W%V" if WEEK.fullmatch(names[0]) else "%Y-%m"],
    )
    to_come = names[last_filled:] if last_filled else []
    over = [name for name in to_come if periods[name] < now]
    among = f"list_contains(?::text[], {date}) and {value} is not null"
    zeros = sql.value(connection, f"select count(*) from cells where {among}", [over])
    # One zero is an ordinary figure. More may be those of a sheet that was saved before its end.
    if zeros < 2 or answers.to(_question_on_zeros(over[0])) == "keep":
        to_come = to_come[len(over) :]
    if sql.value(connection, f"update cells set {value} = null where {among}", [to_come]):
        facts = f"From {to_come[0]} on there are only zeros, which are left out as still to come."
        cells.warnings.append(FileWarning(WarningKind.READ_AS_EMPTY, facts))


def _question_on_zeros(first: str) -> Question:
    choices = {
        "leave_out": "They were still to come when the file was made, and are left out.",
        "keep": "The figures really were 0.",
    }
    facts = f"From {first} on there are only zeros."
    return Question(LAST_ZEROS, facts, "What do the zeros mean?", choices)
