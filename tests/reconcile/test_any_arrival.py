"""A series of exports with corrections gives the same figures in whatever order they arrive."""

import random
from dataclasses import dataclass, replace
from datetime import date, datetime, timedelta

import pytest

from tests import databases
from tests.workspaces import lines, pick

START = datetime(2026, 3, 1)
DAYS = (6, 9, 12, 15)
OURS = "order_id,order_date,promised_date,ship_date,order_status,units_ordered,units_picked"
THEIRS = "Order No,Order Date,Promised Ship Date,Ship Date,Order Status,Qty Ordered,Qty Shipped"


@dataclass(frozen=True)
class Order:
    number: str
    placed: datetime
    promised: date
    shipped: datetime | None
    sent: int

    def row(self, words):
        status = words[bool(self.shipped)]
        return (self.number, self.placed, self.promised, self.shipped, status, 5, self.sent)

    def figures(self):
        """Long after every promise."""
        if not self.shipped:
            return ("overdue", self.promised, None, 0)
        outcome = "late" if self.shipped.date() > self.promised else "on_time"
        return (outcome, self.promised, self.shipped, self.sent)


def history(chance):
    """The orders as they stand on each of the days, and once more at the end."""
    orders, states = {}, []
    for day in [*DAYS, DAYS[-1] + 1]:
        now = START + timedelta(day)
        for hours in range(8 * len(orders), 24 * day, 8):
            placed = START + timedelta(hours=hours + 1)
            promised = placed.date() + timedelta(chance.randrange(1, 5))
            orders[f"N{hours}"] = Order(f"N{hours}", placed, promised, None, 0)
        for number, order in orders.items():
            luck = chance.random()
            some_time = order.placed + (now - order.placed) * chance.randrange(1, 10) // 10
            if not order.shipped and luck < 0.6:
                orders[number] = replace(order, shipped=some_time, sent=chance.choice([4, 5, 5]))
            elif luck > 0.85:
                orders[number] = replace(order, promised=order.promised + timedelta(2))
            elif order.shipped and luck < 0.15:
                orders[number] = replace(order, shipped=some_time)
            elif order.shipped and luck < 0.3:
                orders[number] = replace(order, sent=chance.randrange(1, 6))
        states.append(list(orders.values()))
    return states


def with_line_numbers(header, rows, name):
    return lines(f"{header},{name}", [(*row, 1) for row in rows])


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(26))
def test_exports_of_two_layouts_and_a_source_give_the_same_figures_in_any_order(
    new_workspace, seed
):
    chance = random.Random(seed)
    *states, final = history(chance)
    arrivals, told = [], []
    # The last examples have every export and two orders of arrival. The many others are shorter.
    is_long = seed >= 23
    for place in range(len(DAYS)) if is_long else sorted(chance.sample(range(len(DAYS)), 2)):
        day, orders = DAYS[place], states[place]
        recent = [each for each in orders if each.placed >= START + timedelta(day - 8)]
        is_ours = (place + seed) % 2
        words = ("Open", "Shipped") if is_ours else ("New", "Dispatched")
        header, rows = OURS if is_ours else THEIRS, [each.row(words) for each in recent]
        chance.shuffle(rows)
        has_numbers = seed % 3 != is_ours
        numbered = with_line_numbers(header, rows, "line_id" if is_ours else "Line No")
        arrivals.append(numbered if has_numbers else lines(header, rows))
        told += recent
    in_source = chance.sample(final, len(final) // 3)
    arrivals.append(in_source)
    told += in_source
    first_promises = {each.number: each.promised for each in reversed(told)}
    expected = {
        each.number: (*each.figures(), each.promised > first_promises[each.number]) for each in told
    }
    assert {figures[0] for figures in expected.values()} == {"on_time", "late", "overdue"}

    shuffled = chance.sample(arrivals, len(arrivals))
    for mixed in [arrivals[::-1], shuffled] if is_long else [shuffled]:
        workspace = new_workspace()
        for arrival in mixed:
            if arrival is in_source:
                pull(workspace, in_source)
            else:
                workspace.add(
                    arrival, "orders", answers={"behind": "older", "further_delivery": "replace"}
                )
        workspace.refresh("2026-04-15")
        assert {name: figures(row) for name, row in workspace.by_order().items()} == expected


def pull(workspace, orders):
    rows = [each.row(("Open", "Shipped")) for each in orders]
    values = ", ".join(
        str(tuple("" if cell is None else str(cell) for cell in row)) for row in rows
    )
    with databases.made("sqlite", workspace) as database:
        database.run(f"create table sent ({OURS}); insert into sent values {values}")
        database.source("select * from sent", "--as", "orders")


def figures(row):
    outcome, promised, *rest = pick(
        row, "outcome", "promised_date", "ship_date", "units", "is_promise_moved"
    )
    return (outcome, promised.date(), *rest)
