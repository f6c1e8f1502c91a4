import random
from datetime import datetime, time, timedelta
from fractions import Fraction

import pytest
from pytest import approx

from analysis import terms as terms_in_words
from analysis.query_context import QueryContext
from tests.pages.running import App
from tests.workspaces import column, lines, pick, refused

HEADER = "order_id,client_id,promised_date,ship_date"


def test_a_clients_terms_judge_its_orders_and_no_others(workspace):
    workspace.set(terms=[{"client_id": "A", "grace_days": 1, "early_days": 2}, {"client_id": "Z"}])
    shipped = {"too early": 7, "just early": 8, "in grace": 11, "after it": 12}
    rows = [(name, "A", "2026-03-10", f"2026-03-{day:02} 23:00") for name, day in shipped.items()]
    rows += [("waiting", "A", "2026-03-11", None), ("other", "B", "2026-03-10", "2026-03-11")]
    workspace.add(lines(HEADER, rows))
    workspace.user("a", "viewer", "A")
    workspace.user("all")
    workspace.refresh()
    orders = workspace.by_order()
    assert {name: pick(row, "outcome", "days_late") for name, row in orders.items()} == {
        "too early": ("early", None),
        "just early": ("on_time", 0),
        "in grace": ("on_time", 0),
        "after it": ("late", 2),
        "waiting": ("pending", None),
        "other": ("late", 1),
    }
    total = workspace.total("otif", client_id="A")
    assert pick(total, "early", "not_on_time", "judged_orders", "on_time_pct") == (1, 2, 4, 50)
    assert workspace.checks()["unused_terms"] == 1

    own = "shipped by the latest promise, with 1 day of grace, at most 2 days early."
    assert f"Terms: {own}" in App(workspace, "a", "overview").text
    page = App(workspace, "all", "service-level", tab="orders")
    assert f"For A: {own}" in page.text and "For B: shipped by the latest promise." in page.text
    assert {row["order_id"] for row in page.table()} == {"too early", "after it", "other"}


def test_a_tolerance_makes_a_line_full_and_leaves_its_units_short(workspace):
    workspace.set(terms=[{"short_pct": 2}])
    workspace.add("""
        order_id,variant_id,promised_date,ship_date,units_ordered,units_picked,is_in_full
        within,V,2026-03-02,2026-03-02,100,98,no
        beyond,V,2026-03-02,2026-03-02,100,97,no
        damaged,V,2026-03-02,2026-03-02,100,100,no""")
    workspace.refresh()
    assert column(workspace.by_order(), "is_otif") == {
        "within": True,
        "beyond": False,
        "damaged": False,
    }
    for report in ("otif", "lines", "fill"):
        rates = pick(workspace.total(report), "line_fill_pct", "unit_fill_pct")
        assert rates == approx((100 * 2 / 3, 100 * 295 / 300))
    assert workspace.total("lines")["line_otif_pct"] == approx(100 / 3)
    assert "flags_disagree" not in workspace.checks()


def test_terms_overrule_only_the_flags_that_they_could_explain(workspace):
    workspace.set(terms=[{"short_pct": 2, "grace_days": 1}])
    workspace.add("""
        order_id,line_id,promised_date,ship_date,units_ordered,units_picked,is_in_full
        damaged,1,2026-03-02,2026-03-02,100,99,no
        damaged,2,2026-03-02,2026-03-02,100,100,no""")
    workspace.add("""
        order_id,promised_date,ship_date,is_otif
        in grace,2026-03-02,2026-03-03,no
        on the day,2026-03-02,2026-03-02,no""")
    workspace.refresh()
    otif = column(workspace.by_order(), "is_otif")
    assert otif == {"damaged": False, "in grace": None, "on the day": False}


@pytest.mark.parametrize("terms", [{"grace_days": -1}, {"short_pct": 100}, {"promise": "last"}])
def test_terms_that_make_no_sense_are_refused_by_name(workspace, terms):
    with refused(f"^Terms, {next(iter(terms)).partition('_')[0]}"):
        workspace.set(terms=[terms])


# The clocks go forward on 29 March in Berlin, and at midnight on that day in Beirut.
START, NOW = datetime(2026, 3, 22), datetime(2026, 4, 1, 12)
WORST_LAST = ["on_time", "unknown", "pending", "early", "late", "overdue"]
STEPS = ("ship", "delivery")
LINE_HEADER = (
    "order_id,client_id,line_id,units_ordered,units_picked,"
    "promised_date,promised_delivery_date,ship_date,delivered_date"
)


def drawn_time(chance, may_be_bare):
    hour = 0 if may_be_bare and chance.random() < 0.6 else chance.choice([9, 12, 15])
    return START + timedelta(days=chance.randrange(12), hours=hour)


def drawn_terms(chance, client):
    terms = {
        "on_time_basis": chance.choice(STEPS),
        "promise": chance.choice(["first", "latest"]),
        "grace_days": chance.randrange(4),
        "early_days": chance.randrange(4),
        "short_pct": chance.choice([2, 2.5, 10]),
    }
    return {"client_id": client} | {key: terms[key] for key in terms if chance.random() < 0.7}


def drawn_line(chance, promised_steps):
    first = {step: drawn_time(chance, True) for step in promised_steps}
    latest = {step: chance.choice([first[step], drawn_time(chance, True)]) for step in first}
    times = sorted(drawn_time(chance, False) for _ in STEPS)
    done = {step: at for step, at in zip(STEPS, times, strict=True) if at < NOW}
    sent = chance.choice([200, 200, 210, 196, 195, 194, 180, 179]) if done else None
    return {"first": first, "latest": latest, "done": done, "sent": sent}


def replayed_outcome(line, step, terms):
    promise, done = line[terms.get("promise", "latest")][step], line["done"].get(step)
    deadline = promise + timedelta(terms.get("grace_days", 0))
    if promise.time() == time():
        deadline = datetime.combine(deadline, time.max)
    if done is None:
        return "overdue" if deadline < NOW else "pending"
    if (promise.date() - done.date()).days > terms.get("early_days", 999):
        return "early"
    return "late" if done > deadline else "on_time"


def replayed(its_lines, terms):
    steps = list(its_lines[0]["latest"])
    step = steps[0] if len(steps) == 1 else terms.get("on_time_basis", "ship")
    outcomes = {replayed_outcome(line, step, terms) for line in its_lines}
    outcome = max(outcomes, key=WORST_LAST.index)
    if ("pending" in outcomes and outcome in ("pending", "early")) or not any(
        line["done"] for line in its_lines
    ):
        return outcome, None
    enough = 200 * (1 - Fraction(terms.get("short_pct", 0)) / 100)
    return outcome, all((line["sent"] or 0) >= enough for line in its_lines)


@pytest.mark.slow
@pytest.mark.parametrize(("seed", "zone"), [(1, "Europe/Berlin"), (2, "Asia/Beirut")])
def test_terms_give_what_a_plain_replay_gives(workspace, seed, zone):
    chance = random.Random(seed)
    terms = {f"C{n}": drawn_terms(chance, f"C{n}") for n in range(25)}
    for_the_rest = {"grace_days": 1}
    workspace.set(time_zone=zone, terms=[*terms.values(), for_the_rest, {"client_id": "C0"}])
    orders = {}
    for number in range(900):
        steps = chance.choice([STEPS, STEPS[:1], STEPS[1:]])
        its_lines = [drawn_line(chance, steps) for _ in range(chance.randrange(1, 4))]
        orders[str(number)] = (f"C{number % 30}", its_lines)
    for promise in ("first", "latest"):
        rows = [
            [number, client, place, 200, line["sent"]]
            + [line[times].get(step) for times in (promise, "done") for step in STEPS]
            for number, (client, its_lines) in orders.items()
            for place, line in enumerate(its_lines)
        ]
        workspace.add(lines(LINE_HEADER, rows), "orders")
    workspace.refresh(str(NOW))

    expected = {
        number: replayed(its_lines, terms.get(client, for_the_rest))
        for number, (client, its_lines) in orders.items()
    }
    assert {
        n: pick(row, "outcome", "is_in_full") for n, row in workspace.by_order().items()
    } == expected
    outcomes = [outcome for outcome, _ in expected.values()]
    assert len(set(outcomes)) == 5
    judged = len(outcomes) - outcomes.count("pending")
    assert workspace.total("otif")["on_time_pct"] == approx(
        100 * outcomes.count("on_time") / judged
    )


def test_the_terms_can_be_filtered_by_a_clients_name(workspace):
    workspace.add("order_id,client_id\n1,A\n2,B\n3,B")
    workspace.add("client_id,client_name\nB,Brook")
    workspace.refresh()
    rows = workspace.report("terms", client_name="Brook")
    assert [pick(row, "client_id", "orders") for row in rows] == [("B", 2)]


def test_terms_for_an_order_type_or_a_service_and_an_sla_are_applied_and_stated(workspace):
    workspace.set(
        terms=[
            {"client_id": "A", "order_type": "b2b", "grace_days": 2},
            {"client_id": "A", "service_level": "Economy", "grace_days": 1},
            {"order_type": "sample"},
        ],
        sla=[{"client_id": "B", "ship_within_days": 1, "cut_off": "14:00"}],
    )
    workspace.add("""
        order_id,client_id,order_type,service_level,order_date,promised_date,ship_date
        trade,A,B2B,Economy,2026-03-02 09:00,2026-03-03,2026-03-05
        slow,A,Web,economy,2026-03-02 09:00,2026-03-03,2026-03-04
        slower,A,Web,Economy,2026-03-02 09:00,2026-03-03,2026-03-05
        plain,A,,,2026-03-02 09:00,2026-03-03,2026-03-04
        other,B,B2B,Economy,2026-03-02 09:00,,2026-03-04""")
    workspace.refresh()
    on_time = [name for name, row in workspace.by_order().items() if row["outcome"] == "on_time"]
    assert sorted(on_time) == ["slow", "trade"]
    assert workspace.checks()["unused_terms"] == 1
    assert terms_in_words.every_remark(QueryContext(workspace.gateway())) == [
        "For A: shipped by the latest promise; for Economy orders, shipped by the latest promise, "
        "with 1 day of grace; for b2b orders, shipped by the latest promise, with 2 days of grace.",
        "For B: shipped within 1 working day (cut-off 14:00).",
    ]
