"""What manual work costs, what changed, and the answers that the page proposes."""

import random
import re
from collections import Counter, defaultdict
from datetime import date, datetime, timedelta
from decimal import Decimal
from fractions import Fraction

import pytest

from analysis import proposed_answers
from analysis.findings import changes
from analysis.query_context import QueryContext
from tests.pages.running import App
from tests.workspaces import PUBLIC_DATA, ROOT, lines, needs_public_data, pick, refused
from warehouse import history_profile
from warehouse.history_profile import StepProfile, UserProfile
from warehouse.selection import Selection
from workspace import settings
from workspace.stage_settings import Stages

HEADER = "order_id,client_id,state,started_at,event_ts,user_id"
MINUTES = {"Check credit": 10, "Pick": 6, "Change *": 2.5, "Change price": 7}
MARCH = {"first": "2026-03-01", "last": "2026-03-31"}
IN_MARCH = {"from": "2026-03-01", "to": "2026-03-31"}


def example_events():
    """The manual's example, in March. In February there was only picking and faxing."""
    rows = [(f"e{n}", "example", "Pick", None, "2026-03-31 15:00", "kim") for n in range(100)]
    rows += [(f"e{n}", "example", "Check credit", None, "2026-03-02", "kim") for n in range(30)]
    for n in range(4):
        times = (f"2026-03-03 1{n}:00", f"2026-03-03 1{n}:30")
        rows.append((f"e{n}", "example", "Call customer", *times, "kim"))
    return rows + [("e", "example", step, None, "2026-02-01", "kim") for step in ("Pick", "Fax")]


def random_events():
    chance = random.Random(7)
    for n in range(400):
        end = datetime(2026, 1, 20) + timedelta(minutes=chance.randrange(70 * 24 * 60))
        start = end - timedelta(minutes=chance.choice([1, 7, 45, 600, 900]))
        step = chance.choice(["Pick", "Change price", "Change date", "Call", "Repack"])
        user = chance.choice(["kim", "lee", "BATCH"])
        yield (f"r{n // 3}", "random", step, chance.choice([start, start, None]), end, user)


def held_events():
    """Holds rise from 10% to 25%. A new check meets only the 30% that are edited anyway."""
    for day, held, edits in [("2026-02-02", 40, ["Edit"]), ("2026-03-02", 100, ["Edit", "Verify"])]:
        for n in range(400):
            steps = ["Hold", "Clear"] if n < held else edits if n >= 280 else []
            for hour, step in enumerate(["Start", *steps]):
                user = "kim" if hour else "BATCH"
                yield (f"{day}-{n}", "held", step, None, f"{day} 1{hour}:00", user)


def fill(workspace):
    weekend = ("w", "weekend", "Call", "2026-03-06 16:00", "2026-03-09 09:00", "kim")
    checked = ("w", "weekend", "Check credit", "2026-03-07 10:00", "2026-03-07 11:00", "lee")
    untimed = ("v", "weekend", "Call", None, "2026-03-09 10:00", "kim")
    rows = [*example_events(), *random_events(), *held_events(), weekend, checked, untimed]
    workspace.add(lines(HEADER, rows))
    workspace.set(system_users=["batch"], routine_states=["pick"], working_hours="08:00-17:00")
    workspace.set(minutes_by_hand=MINUTES, hourly_cost=40)
    workspace.user("everyone")
    workspace.user("client", "viewer", "example")
    workspace.refresh()


@pytest.fixture(scope="module")
def worked(made_once):
    return made_once("manual_work", fill)


def test_the_example_of_the_manual(worked):
    text = (ROOT / "docs/process.md").read_text("utf-8").partition("### A worked example")[2]
    said = re.findall(r"^\| ([\w ]+) \| (\d+) \| ([\d.]+) \| ([\d.]+) \|$", text, re.MULTILINE)
    rows = worked.report("automation", client_id="example", first="2026-03-01")
    shown = ("state", "manual_events", "hours_by_hand", "cost_by_hand")
    assert [tuple(map(str, pick(row, *shown))) for row in rows] == said
    page = App(worked, "everyone", "interventions", tab="automate", client_id="example", **IN_MARCH)
    assert f"costs {page.cards['Cost by hand']} in all" in text
    assert "Look first at **Check credit**" in page.text
    assert page.charts[0]["data"][0]["x"] == [200, 80]
    assert [pick(row, "state", "previous_manual_events") for row in page.table()][2:] == [
        ("Pick", 1),
        ("Fax", 1),
    ]
    assert "set-up" not in page.hidden_tabs


def replayed(month):
    """For each step: its manual events, their cost, those without hours, and the doubtful ones."""
    manual = [row for row in random_events() if row[5] != "BATCH"]
    given = {"Pick": 6, "Change price": 7, "Change date": Fraction(5, 2)}
    found = defaultdict(lambda: [0, 0, 0, 0])
    for _, _, step, start, end, user in (row for row in manual if row[4].month == month):
        found[step][0] += 1
        if step in given:
            found[step][1] += given[step]
        elif start:
            minutes = (end - start) // timedelta(minutes=1)
            overlaps = any(o[5] == user and o[3] and o[3] < start < o[4] for o in manual)
            found[step][1] += minutes
            found[step][3] += overlaps or minutes > 12 * 60
        else:
            found[step][2] += 1
    for figures in found.values():
        figures[1] = Decimal(int(Fraction(figures[1]) * 4000 / 60 + Fraction(1, 2))) / 100
    return found


def test_costs_and_the_period_before_are_those_of_a_plain_replay(worked):
    rows = worked.report("automation", client_id="random", **MARCH)
    shown = ("manual_events", "cost_by_hand", "events_without_hours", "doubtful_events")
    assert {row["state"]: list(pick(row, *shown)) for row in rows} == replayed(3)
    assert {
        row["state"]: list(pick(row, "previous_manual_events", "previous_cost_by_hand"))
        for row in rows
    } == {step: figures[:2] for step, figures in replayed(2).items()}
    costs = [row["cost_by_hand"] for row in rows[:-1]]
    assert (costs, rows[-1]["state"]) == (sorted(costs, reverse=True), "Pick")

    times = Counter((row[4].month, row[5], row[2]) for row in random_events())
    rows = worked.report("steps", "user_id", client_id="random", **MARCH)
    assert len(rows) == 15
    for row in rows:
        key = pick(row, "user_id", "state")
        assert pick(row, "times", "previous_times") == (times[3, *key], times[2, *key])


@pytest.mark.parametrize(("name", "count"), [("automation", "manual_events"), ("steps", "times")])
def test_nothing_is_compared_by_month_or_with_a_period_that_has_no_data(worked, name, count):
    rows = worked.report(name, "month", client_id="example", **MARCH)
    assert {pick(row, "period", f"previous_{count}") for row in rows} == {(date(2026, 3, 1), None)}
    rows = worked.report(name, client_id="example", first="2026-02-01", last="2026-02-28")
    assert [pick(row, count, f"previous_{count}") for row in rows] == [(1, None), (1, None)]


def test_measured_work_follows_the_clock_and_minutes_do_not(worked):
    command = ("report", "automation", "--where", "client_id=weekend", "--clock")
    for clock, hours, doubtful in [("elapsed", 65, "1"), ("working", 2, "0")]:
        call, check = worked.printed(*command, clock)
        assert float(call["hours_by_hand"]) == hours
        assert pick(call, "events_without_hours", "doubtful_events") == ("1", doubtful)
        assert float(check["cost_by_hand"]) == 6.67


def test_a_limited_user_gets_neither_hours_nor_costs(worked):
    page = App(worked, "client", "interventions", tab="automate", **IN_MARCH)
    assert list(page.table()[0]) == [
        *("state", "manual_hrs", "manual_events", "previous_manual_events", "manual_pct"),
        "is_routine",
    ]
    assert "cost" not in page.everything.lower()


def test_the_step_behind_a_change_is_not_one_that_meets_only_touched_orders(worked):
    march = Selection(date(2026, 3, 1), date(2026, 3, 31), {"client_id": ["held"]})
    (finding,) = changes.touchless_share(QueryContext(worked.gateway(), march))
    assert finding.text == (
        "Touchless orders went from 60.0% to 45.0% against February 2026. The main step behind the "
        "fall in touchless orders is Hold: people stepped in there on 25.0% of the finished "
        "orders, against 10.0% before."
    )
    page = App(worked, "everyone", "interventions", client_id="held", **IN_MARCH)
    assert "the fall in touchless orders is **Hold**" in page.text


def test_a_name_beats_a_pattern_and_a_longer_pattern_a_shorter(run_model):
    minutes = {"*": 1, "change*": 2, "Change * date": 3, "CHANGE_PRICE": 4, "Value < 5": 0}
    steps = ["Change due date", "Change price", "Change site", "Value < 5", "Value > 5"]
    rows = run_model(
        "int_step_rates",
        {"minutes_by_hand": minutes},
        int_partition_steps=[{"state": step} for step in steps],
    )
    assert [row["step_minutes"] for row in rows] == [3, 4, 2, 0, 1]
    assert {row["hourly_cost"] for row in rows} == {None}


@pytest.mark.parametrize(
    "wrong", [{"hourly_cost": -1}, {"minutes_by_hand": {"Pick": "5"}}, {"minutes_by_hand": {"": 5}}]
)
def test_a_bad_rate_is_refused_by_name(workspace, wrong):
    with refused(next(iter(wrong)).replace("_", " ").capitalize()):
        workspace.set(**wrong)


def test_users_are_proposed_as_systems_by_their_names_or_hours():
    systems = ["BATCH_RFC", "WF-BATCH", "batch_03", "wms01", "SAPSYS", "ApiUser", "svc.x", "NONE"]
    people = ["Batchelor", "Abbott", "service_1", "admin1", "kim@erp.example", "ERP\\lee", "Edith"]
    users = [UserProfile(name, False, 900, 0, 10) for name in [*systems, *people]]
    users += [UserProfile("U17", False, 900, 200, 24), UserProfile("dated", False, 900, 900, 1)]
    users.append(UserProfile("BATCH", True, 0, 0, 0))
    assert proposed_answers.system_users(users) == [*systems, "U17"]


def test_a_step_is_proposed_as_shipping_only_if_the_goods_leave_in_it():
    leaving = ["Post Goods Issue", "ShipOrder", "Confirm shipment", "Order dispatched", "PGI"]
    others = ["Cancel Goods Issue", "Ready to ship", "Change ship date", "Record Goods Receipt"]
    steps = [StepProfile(name, None, False, False, 0, 0, 1) for name in [*leaving, *others]]
    assert [name for step in steps for name in proposed_answers.shipping_steps([step])] == leaving
    known = StepProfile("Shipped", "shipped", True, False, 0, 0, 1)
    assert proposed_answers.shipping_steps([*steps, known]) == []


def test_a_word_that_no_longer_means_shipped_returns_to_its_stage():
    moved = Stages(**Stages(closed=["done", "filed"]).with_own_shipped(["Done"]))
    assert (moved.closed, moved.own_shipped) == (["filed"], ["Done"])
    assert moved.with_own_shipped([]) == {"closed": ["filed", "done"]}


@pytest.mark.slow
def test_an_admin_takes_the_proposals_and_takes_them_back_in_one_place(workspace):
    steps = [("Enter", "kim"), ("Post Goods Issue", "BATCH_RFC"), ("Amend", "kim")]
    rows = [
        (order, step, f"2026-03-02 1{hour}:00", user)
        for order, taken in [("A", steps), ("B", steps[:2])]
        for hour, (step, user) in enumerate(taken)
    ]
    workspace.add(lines("order_id,state,event_ts,user_id", rows))
    workspace.user("admin", "admin")
    workspace.refresh()
    page = App(workspace, "admin", "interventions")
    page.widget("number_input", "What does an hour of manual work cost?").set_value(20)
    page.widget("number_input", "Amend").set_value(60)
    page.widget("text_input", "Other steps").set_value("*")
    page.widget("number_input", "Their minutes").set_value(15)
    page.widget("button", "Save and refresh").click()
    assert pick(page.run().cards, "Touchless orders", "Cost by hand") == ("50.0%", "30.00")
    assert workspace.total("cycle_time")["median_hrs"] == 1

    for question in page.test.main.multiselect:
        question.set_value([])
    page.widget("number_input", "Amend").set_value(None)
    page.widget("button", "Save and refresh").click()
    assert page.run().cards == {}
    assert [question.value for question in page.test.main.multiselect] == [[], [], []]
    saved = settings.load(workspace.home)
    assert (saved.minutes_by_hand, saved.stages) == ({"*": 15}, Stages())


@needs_public_data
def test_a_public_log_without_a_system_user_is_all_by_hand(workspace):
    workspace.set(users_are_people=True, time_zone="Europe/Amsterdam")
    workspace.add(PUBLIC_DATA / "receipt_log/receipt.csv")
    workspace.refresh()
    gateway = workspace.gateway()
    assert workspace.total("interventions")["manual_events"] == 8577
    assert proposed_answers.system_users(history_profile.users(gateway)) == []
    assert len(proposed_answers.routine_steps(history_profile.steps(gateway, ()))) == 6
