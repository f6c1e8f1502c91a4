"""Sorting and searching take all rows of a list, by what its cells show."""

import pytest

from analysis import cell_text, words
from tests.pages.running import App
from tests.workspaces import lines
from warehouse import sql
from warehouse.metrics.columns import Column, Unit

HEADER = "order_id,carrier,promised_date,ship_date,is_in_full"
# The list begins with the latest orders, so these come after the first 500.
LAST = [
    ("second", "älv", "2026-11-02", "2026-11-02", "no"),
    ("twelfth", "Zeta", "2026-11-12", "2026-11-12 09:30", "yes"),
    ("pending", "Beta", "2026-12-24", None, None),
]


@pytest.fixture(scope="module")
def long_list(new_workspace):
    workspace = new_workspace()
    late = [(f"{n:04}", "Mid", "2026-11-03", "2026-11-05", None) for n in range(600)]
    workspace.add(
        lines(HEADER, [*late, *LAST, ("ancient", "Mid", "2022-11-02", "2026-03-01", None)])
    )
    workspace.refresh("2026-11-20")
    workspace.user("anna")
    return App(workspace, "anna", "service-level", tab="orders", list="all", period="all")


def listed(app, find="", sort=""):
    app.go(**{"find-orders": find, "sort-orders": sort})
    return [row["order_id"] for row in app.table()] if app.test.dataframe else []


@pytest.mark.parametrize(
    ("sort", "first"),
    [
        ("", ["ancient", "0000", "0001"]),
        ("carrier", ["second", "pending", "ancient", "0000"]),
        ("-carrier", ["twelfth", "ancient", "0000"]),
        ("-due_date", ["pending", "twelfth", "0000"]),
        ("-ship_date", ["twelfth", "0000"]),
        ("is_in_full", ["second", "twelfth", "ancient"]),
        ("-outcome", ["pending"]),
        ("no such column; --", ["ancient", "0000"]),
    ],
)
def test_a_heading_sorts_all_rows(long_list, sort, first):
    assert listed(long_list, sort=sort)[: len(first)] == first
    assert "The first 500 of 604 rows" in long_list.text
    assert "not one of your filters" not in long_list.text


def test_the_sorted_column_stays_even_if_its_first_rows_are_empty(long_list):
    listed(long_list, sort="-site_name")
    assert long_list.table()[0]["site_name"] == "unknown"


@pytest.mark.parametrize(
    ("text", "found"),
    [
        ("12 Nov", ["twelfth"]),
        ("2 nov", ["ancient", "second"]),
        ("02 Nov 2026", ["second"]),
        ("Nov 2022", ["ancient"]),
        ("12 Nov 2026, 09:30", ["twelfth"]),
        ("2026-11-12", ["twelfth"]),
        ("zeta 2 Nov", []),
        ("Yes", ["twelfth"]),
        ("No", ["second"]),
        ("On time", ["second", "twelfth"]),
        # From 2 Nov 2022 to 1 Mar 2026.
        ("1,215", ["ancient"]),
        ("1215", ["ancient"]),
        ("ALV", ["second"]),
        ("'); (.* \\", []),
    ],
)
def test_a_search_finds_what_the_list_shows(long_list, text, found):
    assert sorted(listed(long_list, find=text)) == found


def shown(unit, value, name="cell", is_working=False):
    text, *_ = cell_text.spellings(Column(name, unit, "", ""), "double", is_working)
    return sql.value(sql.connect(), f"select {text} from (select ?::double as {name})", [value])


def test_numbers_are_searched_in_the_format_of_their_unit():
    assert shown(Unit.MONEY, 1234.5) == "1,234.50"
    assert shown(Unit.PERCENT, 81.25) == "81.3%"
    assert [shown(Unit.POINTS, each) for each in (2.04, -0.25)] == ["+2.0", "-0.3"]
    assert shown(Unit.SHARE, 0.876, "late_risk") == "88%"
    assert shown(Unit.MONEY, None) is None


@pytest.mark.parametrize("is_working", [False, True])
def test_durations_are_searched_as_they_are_worded(is_working):
    hours = [-1, 0, 0.01, 1 / 60, 0.25, 0.5, 2.25, 71.99, 72, 30_000]
    assert [shown(Unit.HOURS, each, is_working=is_working) for each in hours] == [
        words.duration(each, is_working) for each in hours
    ]
