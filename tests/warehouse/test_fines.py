"""The fines to expect and at stake, and how charges are set against them."""

import random
import re
from datetime import date, timedelta
from decimal import Decimal
from fractions import Fraction

import pytest

from analysis import findings, fines
from analysis.query_context import QueryContext
from tests.pages.running import App
from tests.workspaces import ROOT, lines, pick

MANUAL = (ROOT / "docs" / "fines.md").read_text(encoding="utf-8")
EXAMPLE = MANUAL.partition("## A worked example")[2].partition("\n## ")[0]
AMOUNTS = ("expected_fine", "charged", "to_dispute")
NOW = date(2026, 3, 9)
HEADER = (
    "order_id,client_id,line_id,promised_date,ship_date,units_ordered,units_picked,unit_price,"
    "item_status,order_status,order_value,is_in_full,miss_reason,currency"
)
LATE, ON_TIME, OPEN = "2026-03-02,2026-03-04", "2026-03-02,2026-03-02", "2026-03-12,"
EDGES = f"""{HEADER}
allowed,E,1,{ON_TIME},100,96,10,,,,,,EUR
beyond,E,1,{ON_TIME},100,90,10,,,,,,EUR
early,E,1,2026-03-08,2026-03-02,10,10,10,,,,,,EUR
overdue,E,1,2026-03-02,,10,,10,,,,,,EUR
part due,E,1,{LATE},10,10,10,,,,,,EUR
part due,E,2,{OPEN},10,,70,,,,,,EUR
part open,E,1,{ON_TIME},10,10,10,,,,,,EUR
part open,E,2,{OPEN},10,,70,,,,,,EUR
line off,E,1,{LATE},10,10,10,,,,,,EUR
line off,E,2,{LATE},10,0,70,Cancelled,,,,,EUR
one line,E,1,{ON_TIME},10,8,,,,500,,,EUR
all late,E,1,{LATE},10,10,,,,500,,,EUR
all late,E,2,{LATE},10,10,3,,,500,,,EUR
half priced,E,1,{LATE},10,10,,,,,,,EUR
half priced,E,2,{LATE},10,10,3,,,,,,EUR
unpriced,E,1,{ON_TIME},10,8,,,,500,,,EUR
unpriced,E,2,{ON_TIME},10,10,,,,500,,,EUR
flagged,E,1,{ON_TIME},,,10,,,,no,,EUR
excused,E,1,{LATE},10,10,10,,,,,Strike,EUR
by hand,E,1,{LATE},10,10,10,,,,,,EUR
cancelled,E,1,2026-03-02,,10,,10,,Cancelled,,,,EUR
undated,E,1,,,10,,10,,,,,,EUR
pounds,E,1,{LATE},10,10,10,,,,,,GBP
flat,F,1,{LATE},10,10,,,,,,,EUR
no terms,N,1,{LATE},10,10,10,,,,,,EUR"""
WITHOUT_LINES = f"""order_id,client_id,promised_date,ship_date,order_value,currency,is_in_full
whole,E,{ON_TIME},500,EUR,no
no units,E,{ON_TIME},500,EUR,
no label,E,{ON_TIME},500,EUR,
bare,E,{LATE},500,EUR,yes"""
CHARGED = ["allowed", "unpriced", "excused", "by hand", "cancelled", "undated", "part open"]


def random_orders():
    """Each line is its promise, ship date, units ordered and sent, and price in cents."""
    chance, orders, charges = random.Random(7), {}, {}
    for number in (f"R{n}" for n in range(150)):
        orders[number] = []
        for _ in range(chance.randint(1, 3)):
            due, units = date(2026, 3, chance.randint(1, 4)), chance.randint(1, 40)
            left = due + timedelta(chance.choice([0, 0, 0, 1, 2]))
            sent = max(units + chance.choice([0, 0, 0, 1, -1, -7]), 0)
            orders[number].append((due, left, units, sent, chance.randint(1, 9999)))
        charges[number] = [chance.randint(1, 4000) for _ in range(chance.randint(0, 2))]
    return orders, charges


def fill(workspace):
    workspace.set(
        terms=[
            {"client_id": "E", "fine_pct": 10, "short_pct": 5, "early_days": 3},
            {"client_id": "F", "fine_per_order": 40},
            {"client_id": "N"},
            {"client_id": "R", "fine_pct": 2.5, "fine_per_order": 7.5, "grace_days": 1},
            {"fine_pct": 3, "fine_per_order": 50},
        ],
        reason=[{"name": "Strike", "excused": True}],
    )
    for text in re.findall(r"```csv\n(.*?)```", EXAMPLE, re.DOTALL):
        workspace.add(text)
    orders, charges = random_orders()
    rows = [
        (number, "R", place, *line[:4], line[4] / 100, *[None] * 5, "EUR")
        for number, of_order in orders.items()
        for place, line in enumerate(of_order)
    ]
    workspace.add(lines(EDGES, rows), "orders")
    workspace.add(WITHOUT_LINES, "orders")
    charged = [(number, 30, None, None) for number in [*CHARGED, "no terms"]]
    charged += [("lost", 30, "EUR", None), ("pounds", 30, "EUR", None), ("pounds", 12, "GBP", None)]
    charged += [("early", 60, None, "Reversed"), ("early", -60, None, None)]
    charged += [("overdue", 60, None, "Waived"), ("overdue", 25, None, "Not reversed")]
    charged += [(n, cents / 100, None, None) for n in charges for cents in charges[n]]
    workspace.add(lines("order_id,amount,currency,charge_status", charged))
    workspace.add("order_id,amount,charge_reason\nno units,30,Short shipped\nno label,30,Label")
    workspace.refresh(str(NOW))
    workspace.user("admin", "admin")
    workspace.user("client", "viewer", "E")
    assert workspace.run("note", "by hand", "--reason", "Strike").returncode == 0


@pytest.fixture(scope="module")
def fined(made_once):
    return made_once("fines", fill)


@pytest.fixture(scope="module")
def rows(fined):
    return {pick(row, "order_id", "currency"): row for row in fined.report("fines")}


def test_the_example_of_fines(fined, rows):
    a, b, c = (rows[number, "USD"] for number in "ABC")
    total, stake = (
        fined.total(name, client_id="unknown", currency="USD")
        for name in ("fine_totals", "fines_at_stake")
    )
    said = [
        f"A's fine is {a['expected_fine']}, which is 3% of {a['missed_value']:,.0f}",
        f"{a['to_dispute']} of its charge",
        f"all of its {b['to_dispute']} can",
        f"C's fine is {c['expected_fine']},",
        "{} is to be expected, {} was charged and {} is to dispute".format(*pick(total, *AMOUNTS)),
        f"a fine of {stake['fine_at_stake']} at stake",
    ]
    assert [each for each in said if each not in EXAMPLE] == []
    assert pick(a, "due_date", "days_late", "units_ordered", "units", "charge_id") == (
        *(date(2026, 3, 2), 2, 150, 140, "CB-1"),
    )


@pytest.mark.parametrize(
    ("order", "basis", "amounts"),
    [
        ("allowed", "no_miss", (0, 30, 30)),
        ("beyond", "missed", (10, None, 0)),
        ("early", "missed", (10, 0, 0)),
        ("overdue", "missed", (10, 25, 15)),
        ("part due", "missed", (10, None, 0)),
        ("line off", "missed", (10, None, 0)),
        ("one line", "missed", (10, None, 0)),
        ("all late", "missed", (50, None, 0)),
        ("whole", "missed", (50, None, 0)),
        ("bare", "missed", (50, None, 0)),
        ("flat", "missed", (40, None, 0)),
        ("half priced", "no_value", (None, None, None)),
        ("unpriced", "no_value", (None, 30, None)),
        ("flagged", "no_value", (None, None, None)),
        ("excused", "excused", (0, 30, 30)),
        ("by hand", "excused", (0, 30, 30)),
        ("cancelled", "not_judged", (None, 30, None)),
        ("undated", "not_judged", (None, 30, None)),
        ("part open", "not_judged", (None, 30, None)),
        ("no units", "no_units", (None, 30, None)),
        ("no label", "no_miss", (0, 30, 30)),
        ("no terms", "no_fine_set", (None, 30, None)),
        ("pounds", "other_currency", (None, 30, None)),
    ],
)
def test_an_orders_fine_is_empty_where_the_files_cannot_tell(rows, order, basis, amounts):
    assert pick(rows[order, "EUR"], "fine_basis", *AMOUNTS) == (basis, *amounts)


def test_a_charge_is_compared_only_in_its_orders_currency_and_none_is_lost(fined, rows):
    assert pick(rows["pounds", "GBP"], *AMOUNTS) == (10, 12, 2)
    assert pick(rows["lost", "EUR"], "fine_basis", *AMOUNTS) == ("no_order", None, 30, None)
    assert fined.checks()["charges_without_order"] == 1
    for total in fined.report("fine_totals"):
        own = [row for (_, currency), row in rows.items() if currency == total["currency"]]
        assert [total[name] or 0 for name in AMOUNTS] == [
            sum(row[name] or 0 for row in own) for name in AMOUNTS
        ]


def test_fines_agree_with_a_plain_replay(rows):
    orders, charges = random_orders()
    expected = {}
    for number, of_order in orders.items():
        missed = sum(
            price * (units if (left - due).days > 1 else max(units - sent, 0))
            for due, left, units, sent, price in of_order
        )
        fine = int(Fraction(missed, 40) + 750 + Fraction(1, 2)) if missed else 0
        charged = sum(charges[number])
        if missed or charged:
            expected[number] = [Decimal(n) / 100 for n in (fine, charged, max(charged - fine, 0))]
    found = {
        number: [row[name] or 0 for name in AMOUNTS]
        for (number, _), row in rows.items()
        if row["client_id"] == "R"
    }
    assert found == expected


def test_only_the_open_lines_of_pending_orders_are_at_stake(fined):
    pending = {row["order_id"]: row["fine_at_stake"] for row in fined.report("at_risk")}
    assert pending == {"D": 110, "part open": 70}
    today = {row["order_id"]: row["fine_at_stake"] for row in fined.report("today")}
    assert today == {"D": 110, "overdue": None}


def test_lines_without_dates_are_as_late_as_their_order(run_model):
    order = {"order_key": 1, "terms_key": 1, "outcome": "late", "has_missed": True}
    line = {"order_key": 1, "terms_key": 1, "needs_shipping": True, "is_cancelled": False}
    (found,) = run_model(
        "int_order_fines",
        set_fines=[{"terms_no": 1, "fine_pct": 10}],
        int_client_terms=[{"terms_key": 1, "terms_no": 1}],
        mart_client_terms=[{"terms_key": 1}],
        int_line_outcomes=[],
        int_order_verdicts=[order],
        stg_orders=[{"order_key": 1}],
        stg_lines=[
            line | {"line_key": 1, "line_value": 100},
            line | {"line_key": 2, "line_value": 200},
            line | {"line_key": 3, "line_value": 30, "needs_shipping": False},
        ],
    )
    assert found["fine"] == 30


@pytest.mark.slow
def test_the_tab_and_the_finding_lead_to_what_can_be_disputed(fined):
    app = App(fined, "admin", "service-level", tab="fines", client_id="unknown")
    assert "134.00 USD** was charged beyond the terms, on 2 orders" in app.text
    assert pick(app.cards, "Fine to expect", "Charged") == ("139.00", "220.00")
    assert [pick(row, "order_id", "to_dispute") for row in app.table()] == [("B", 110), ("A", 24)]
    found = findings.fines.to_dispute(QueryContext(fined.gateway()).narrowed(client_id=["unknown"]))
    assert next(found).text == "To dispute: 134.00 USD was charged beyond the terms, on 2 orders."


def test_disputes_outside_the_period_are_named(fined):
    context = QueryContext(fined.gateway()).narrowed(client_id=["unknown"])
    context = context.within(date(2026, 3, 3), NOW)
    said = "".join(fines.headline(context).sentence)
    assert said.endswith("on 1 order. Outside this period, 24.00 USD is to dispute.")
    (found,) = findings.fines.to_dispute(context)
    assert found.text.endswith("on 2 orders. Of that, 24.00 USD is outside this period.")
    assert found.link.parameters["period"] == ["all"]


@pytest.mark.parametrize(
    ("of_orders", "named"), [(["USD"], ["USD"]), (["USD", "EUR"], ["EUR", "USD"]), ([None], ["$"])]
)
def test_the_sign_on_a_charge_without_an_order_is_no_second_currency(run_model, of_orders, named):
    (found,) = run_model(
        "int_charge_currencies",
        int_order_verdicts=[{"client_id": "A", "currency": each} for each in of_orders],
        stg_charges=[{"charging_client": "unknown", "currency": each} for each in ("$", None)],
    )
    assert found["named_currencies"] == named


def test_a_limited_user_gets_no_fine_and_no_charge(fined):
    for name in ("fines", "fine_totals", "fines_at_stake", "fines_today"):
        assert fined.report(name, user="client") == []
    assert "fine_at_stake" not in fined.total("at_risk", user="client")
    for name in ("set_fines", "stg_charges", "int_order_fines", "int_order_charges"):
        assert fined.gateway("client").query(f"from {name}").fetchall() == []
