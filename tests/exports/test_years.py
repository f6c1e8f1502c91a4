"""Dates with a short year first, and dates, months and weeks without a year."""

from datetime import date

import pytest

from tests.workspaces import lines, refused, workbook
from workspace.stage_settings import Stages

YEAR = date.today().year - 1
YY = YEAR % 100


def orders(days):
    return lines("order_id,order_date", [(f"A{day}", day) for day in days])


def sold(workspace):
    return workspace.merged("sales", "sale_date.wall::date::varchar, sum(quantity)::int")


@pytest.mark.parametrize("mark", "./-")
def test_dates_that_scatter_day_first_are_year_first(workspace, mark):
    days = [f"{YY}{mark}03{mark}{day:02}" for day in range(4, 14)]
    stored = workspace.stored(orders(days))
    assert [str(row["order_date"]["wall"])[:10] for row in stored] == [
        f"{YEAR}-03-{day:02}" for day in range(4, 14)
    ]


def test_year_first_dates_without_zeros_are_suggested(workspace):
    rows = [(f"{YY}/3/{day}", "A", day) for day in range(1, 12)]
    found = workspace.read(lines("Date,SKU,Qty sold", rows)).import_config
    assert (found.mapping["sale_date"], found.date_order) == (["Date"], "ymd")


def test_year_first_is_asked_on_a_hint_and_remembered(workspace):
    with refused(f"4 March {YEAR}"):
        workspace.tried(orders([f"{YY}.03.04"]))
    workspace.add(orders([f"{YY}.03.04"]), date_order="ymd")
    assert workspace.read(orders([f"{YY}.03.{YY - 1}"])).import_config.date_order == "ymd"


def test_a_layout_that_was_day_first_stays_so_or_is_asked(workspace):
    workspace.add(orders([f"25.03.{YY}", f"13.04.{YY}"]))
    yearly = [f"{YY - 1}.06.{year}" for year in range(YY - 8, YY + 1)]
    for days in (yearly, [f"{YY - 9}.12.{YY - 1}", f"{YY - 8}.12.{YY}"]):
        assert workspace.read(orders(days)).import_config.date_order == "dmy"
    with refused("may have its year first"):
        workspace.tried(orders([f"{YY}.03.{day:02}" for day in range(1, 12)]))


@pytest.mark.parametrize(
    ("days", "order"),
    [
        ([f"{YY - 1}/03/{YY}"], "dmy"),
        ([f"{day}/03/{YY}" for day in range(20, 27)], "dmy"),
        (["20/03/04", "25/03/04"], "dmy"),
        ([f"03/25/{YY}", f"12/03/{YY}"], "mdy"),
    ],
)
def test_ordinary_short_years_raise_no_question(workspace, days, order):
    assert workspace.read(orders(days)).import_config.date_order == order


@pytest.mark.parametrize("day", ["27-Dec", "Dec 27", "12/27", "27.12. 09:15"])
def test_a_date_without_a_year_says_so(workspace, day):
    with refused("is a date without a year"):
        workspace.tried(orders(["2026-03-02", day]), mapping={"order_date": ["order_date"]})


def test_months_take_the_year_of_the_name_and_lose_those_to_come(workspace):
    content = "SKU,Jan,Feb,Mar,Apr,Total,Avg,On hand\nA,1,2,0,,3,1.5,40\nB,10,0,0,0,10,5,50"
    path = workspace.file(content, "Sales 2025.csv")
    with refused("From Mar on there are only zeros"):
        workspace.tried(path)
    assert "Jan 2025 to Apr 2025" in str(workspace.add(path, answers={"last_zeros": "leave_out"}))
    assert sold(workspace) == [("2025-01-01", 11), ("2025-02-01", 2)]


def test_a_zero_of_a_month_that_is_over_corrects_it(workspace):
    workspace.add("SKU,Jan,Feb,Mar\nA,1,2,3", name="sales 2025.csv")
    answers = {"smaller_day": "replace"}
    workspace.add("SKU,Jan,Feb,Mar\nA,1,2,0", name="sales 2025.csv", answers=answers)
    assert sold(workspace) == [("2025-01-01", 1), ("2025-02-01", 2), ("2025-03-01", 0)]


def test_last_zeros_stay_only_in_months_that_are_over(workspace):
    answers = {"year": str(YEAR), "last_zeros": "keep"}
    assert workspace.read("SKU,Oct,Nov,Dec\nA,1,0,0", answers=answers).count == 3
    answers["year"] = str(YEAR + 1)
    assert workspace.read("SKU,Jan,Dec,Feb\nA,1,0,0", answers=answers).count == 1


def test_the_year_is_asked_for_each_file(workspace):
    workspace.add("SKU,Nov,Dec,Jan\nA,1,2,3", answers={"year": "2024"})
    assert sold(workspace) == [("2024-11-01", 1), ("2024-12-01", 2), ("2025-01-01", 3)]
    for name in ("export.csv", "FY2025.csv", "export 2025-03-04.csv"):
        with refused("Nov to Jan have no year"):
            workspace.tried("SKU,Nov,Dec,Jan\nA,4,5,6", name)


def test_a_title_gives_a_financial_year(workspace):
    rows = [["Units 2024/25"], ["SKU", "Jan", "Dec", "Nov"], ["A", 3, 2, 1], ["B", 30, 20, 10]]
    workspace.add(workspace.file(workbook(("Sales", rows)), "units.xlsx"))
    assert sold(workspace) == [("2024-11-01", 11), ("2024-12-01", 22), ("2025-01-01", 33)]


def test_the_header_of_the_products_gives_the_year(workspace):
    workspace.add("Sku 2025,Jan,Feb,Mar,Total 2024\nA,1,2,3,90")
    assert sold(workspace) == [("2025-01-01", 1), ("2025-02-01", 2), ("2025-03-01", 3)]


def test_numbered_weeks(workspace):
    with refused("Week 0 is no week of a calendar"):
        workspace.tried("SKU,Week 0,Week 1,Week 2\nA,1,2,3")
    workspace.add(workspace.file("SKU,Wk 10,Wk 11,Wk 12\nA,1,2,3", "sales 2025.csv"))
    assert sold(workspace) == [("2025-03-03", 1), ("2025-03-10", 2), ("2025-03-17", 3)]


def test_two_days_are_dated_columns(workspace):
    workspace.add(workspace.file("sku,2025-07-21,2025-07-22\nA,3,4\nB,5,0", "sales.csv"))
    assert sold(workspace) == [("2025-07-21", 8), ("2025-07-22", 4)]


def test_foreign_stage_words_are_not_shown_and_stay():
    saved = Stages()
    shown = saved.without_foreign_defaults(["Storniert"])
    assert shown["delivered"] == ["delivered", "fully delivered"]
    assert "storniert" in shown["cancelled"]
    edited = Stages(**saved.edited(shown, shown | {"closed": ["Geliefert"]}))
    assert set(edited.open) == set(saved.open)
    assert set(saved.delivered) - set(edited.delivered) == {"geliefert"}
