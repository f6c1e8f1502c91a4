"""Drawn files against the two rules: a client's figures are its own, and old undoes no new."""

import random
from contextlib import suppress
from datetime import datetime, timedelta

import pytest

from tests.workspaces import column, lines, rounded
from warehouse import reports
from workspace.errors import Refused

START = datetime(2026, 3, 1)
STATES = ("New", "Open", "Picked", "PICKED", "Hold", "Shipped", "shipped", "Delivered", "Cancelled")
TIMES = (
    "order_date",
    "promised_date",
    "picked_at",
    "ship_date",
    "promised_delivery_date",
    "delivered_date",
)
OTHERS = ("order_status", "site_id", "is_in_full", "order_value", "discount_code")
LINE = ("line_id", "units_ordered", "units_picked")
LATE_RISK = ("late_risk", "reason", "expected_late", "likely_late")


def cell(chance, name, client, days):
    if name in (*TIMES, "event_ts", "snapshot_date"):
        return START + timedelta(hours=chance.randrange(24 * days[0], 24 * days[1]))
    choices = {
        "client_id": [client],
        "line_id": [1],
        "order_status": STATES,
        "state": STATES,
        "is_in_full": ["yes", "no"],
        "message": ["Picked", "Called them"],
    }
    return chance.choice(choices.get(name, [1, 2, 3]))


def drawn_file(chance, client, numbers, fields, days):
    def value(name):
        is_needed = name in ("client_id", "line_id", "event_ts", "state")
        return cell(chance, name, client, days) if is_needed or chance.random() < 0.8 else None

    return lines(",".join(["order_id", *fields]), [[n, *map(value, fields)] for n in numbers])


def drawn_fields(chance):
    optional = [name for name in (*TIMES, *OTHERS) if chance.random() < 0.6]
    return ["client_id", *optional, *(LINE if chance.random() < 0.4 else [])]


def first_clients_reports(workspace):
    seen = {}
    for name, report in reports.REPORTS.items():
        seen[name] = workspace.report(name, user="a")
        if report.is_about_orders:
            period = {"first": "2026-03-08", "last": "2026-03-14"}
            seen[name, "filtered"] = workspace.report(name, client_id="A", **period)
    return {
        key: sorted(str([row[name] for name in row if name not in LATE_RISK]) for row in rows)
        for key, rows in rounded(seen).items()
    }


def first_clients_orders(workspace):
    models = ("mart_order_outcomes", "orders_enriched", "order_events")
    return [workspace.gateway("a").now, *(workspace.model(name, user="a") for name in models)]


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(25))
def test_files_of_a_second_client_change_no_report_of_the_first(workspace, seed):
    # All the reports take long, so most examples compare only the orders behind them.
    seen_by_first, rounds = (first_clients_reports, 3) if seed < 3 else (first_clients_orders, 1)
    chance = random.Random(seed)
    own_fields, history = drawn_fields(chance), ["event_ts", "state", "message"]
    own = range(chance.choice([8, 60, 120]))
    workspace.add(drawn_file(chance, "A", own, own_fields, (0, 14)), "orders")
    if chance.random() < 0.6:
        workspace.add(drawn_file(chance, "A", [*own, *own], history, (0, 14)), "order_events")
    workspace.user("a", "viewer", "A")
    workspace.refresh()
    before = seen_by_first(workspace)

    for _ in range(rounds):
        days = chance.choice([(0, 14), (15, 40), (200, 250), (-9000, -8000), (900, 990)])
        numbers = range(chance.choice([0, 5, 500]), chance.choice([510, 650]), 5)
        fields = chance.choice([own_fields, drawn_fields(chance)])
        answers = {
            "other_client": "separate",
            "further_delivery": "add",
            "behind": chance.choice(["older", "undo"]),
            "missing_orders": chance.choice(["finished", "unchanged"]),
        }
        mapping = {name: [name] for name in fields}
        # Random order days look like other orders with the same numbers.
        with suppress(Refused):
            text = drawn_file(chance, "B", numbers, fields, days)
            workspace.add(text, "orders", mapping=mapping, answers=answers)
        for dataset, columns in [("order_events", history), ("order_lines", [*LINE, "ship_date"])]:
            text = drawn_file(chance, "B", numbers, columns, days)
            workspace.add(text, dataset, answers=answers | {"whose_orders": "B"})
    workspace.add("organization_id,variant_id,snapshot_date,current_stock_qty\nB,V,2026-06-01,1")
    workspace.refresh()
    assert workspace.total("otif", client_id="B")["orders"] > 0
    assert seen_by_first(workspace) == before


def simulate(chance):
    """Three orders a day for 24 days. Each is a number and its times; some never ship."""
    orders = []
    for number in range(72):
        placed = START + timedelta(hours=8 * number + 1)
        shipped = placed + timedelta(hours=chance.randrange(10, 170))
        promised = placed.date() + timedelta(chance.randrange(2, 6))
        orders.append((number, placed, promised, shipped if chance.random() < 0.9 else None))
    return orders


def export(orders, day, shape):
    """The last seven days' orders as they stood at the start of a day."""
    now = START + timedelta(day)
    known = {
        number: (placed, promised, shipped if shipped and shipped < now else None)
        for number, placed, promised, shipped in orders
        if now - timedelta(7) <= placed < now
    }
    rows = [
        [number, *times, "Shipped" if times[-1] else "Open", *shape.values()]
        for number, times in known.items()
    ]
    header = ["order_id,order_date,promised_date,ship_date,order_status", *shape]
    return known, lines(",".join(header), rows)


def outcome(promised, shipped, now):
    if shipped:
        return "late" if shipped.date() > promised else "on_time"
    return "overdue" if now.date() > promised else "pending"


SERIES = [((7, 11, 15, 19), {}), ((8, 10, 12), {"line_id": 1}), ((7, 12, 17), {"variant_id": "V"})]


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(25))
def test_rolling_exports_give_the_same_outcomes_in_any_order(workspace, seed):
    chance, (days, shape) = random.Random(seed), SERIES[seed % 3]
    orders = simulate(chance)
    exports = [export(orders, day, shape) for day in days]
    latest = {number: times for known, _ in exports for number, times in known.items()}
    now = max(time for placed, _, shipped in latest.values() for time in (placed, shipped) if time)
    expected = {str(number): outcome(*times[1:], now) for number, times in latest.items()}
    assert len(set(expected.values())) == 4

    in_turn = [text for _, text in exports]
    shuffled = chance.sample(in_turn, len(in_turn))
    for text in in_turn if seed < 3 else in_turn[::-1] if seed < 6 else shuffled:
        workspace.add(text, "orders")
    workspace.refresh()
    assert column(workspace.by_order(), "outcome") == expected
