"""Plays 26 weeks through the commands, and compares what is on order with the suppliers' books."""

import random
from collections import Counter
from dataclasses import dataclass
from datetime import date, timedelta

import pytest

from tests.buying.shop import purchase
from tests.workspaces import lines

START, WEEKS, SHOPS = date(2025, 1, 5), 26, ("North", "South", "West")
# The second also exports its ERP's list of open orders.
ORGANIZATIONS = ("plain", "erp")
# By product: its minimum and its pack.
TERMS = {f"P{n}": terms for n, terms in enumerate([(0, 1), (0, 48), (400, 1), (150, 50)] * 3)}


@dataclass
class Delivery:
    organization: str
    product: str
    po_id: str
    erp_number: str
    units: int
    promised: date
    arrives: date


class Business:
    def __init__(self, workspace, seed):
        self.workspace, self.chance, self.coming = workspace, random.Random(seed), []
        positions = [
            (each, name, shop) for each in ORGANIZATIONS for name in TERMS for shop in SHOPS
        ]
        self.paces = {position: self.chance.randint(1, 4) for position in positions}
        self.stock = {key: pace * self.chance.randint(60, 95) for key, pace in self.paces.items()}
        self.seen = Counter()

    def add(self, header, rows, *options):
        done = self.workspace.run("add", str(self.workspace.file(lines(header, rows))), *options)
        assert done.returncode == 0, done.stderr

    def trade(self, days):
        """Receives and sells on these days, and exports the files of the last."""
        sales = []
        for today in days:
            for delivery in [each for each in self.coming if each.arrives == today]:
                self.receive(delivery)
            for position, pace in self.paces.items():
                sold = min(self.chance.randint(0, 2 * pace), self.stock[position])
                self.stock[position] -= sold
                sales.append((*position, today, sold))
        keys = "organization_id,variant_id,shop_id"
        counts = [(*position, days[-1], units) for position, units in self.stock.items()]
        listed = [
            ("erp", each.erp_number, each.product, each.units, each.promised)
            for each in self.coming
            if each.organization == "erp"
        ]
        files = [
            (f"{keys},sale_date,quantity", sales),
            (f"{keys},snapshot_date,current_stock_qty", counts),
            (
                "organization_id,po_id,variant_id,quantity,expected_date",
                [*listed, ("erp", "none", "P0", 0, days[-1])],
                *("--as", "incoming_stock"),
            ),
        ]
        for file in self.chance.sample(files, 3):
            self.add(*file)

    def receive(self, delivery):
        """Each unit goes to the shop with the least cover."""
        self.coming.remove(delivery)
        shops = [(delivery.organization, delivery.product, shop) for shop in SHOPS]
        for _ in range(delivery.units):
            self.stock[min(shops, key=lambda key: self.stock[key] / self.paces[key])] += 1

    def order(self, organization, today):
        purchase(self.workspace, "place", "--supplier", "Acme", "--organization", organization)
        placed = self.workspace.printed("report", "purchase_lines")
        for row in [row for row in placed if row["po_id"] == placed[-1]["po_id"]]:
            units, (least, pack) = int(row["units_ordered"]), TERMS[row["variant_id"]]
            assert units >= least and units % pack == 0
            way = self.chance.choice(["early", "on time", "late", "in parts"])
            arrives = today + timedelta({"early": 5, "late": 24}.get(way, 14))
            first = -(-units * 3 // 5) if way == "in parts" else units
            number = self.chance.choice([row["po_id"], f"45{row['order_no']}"])
            about = (organization, row["variant_id"], row["po_id"], number)
            self.coming.append(Delivery(*about, first, today + timedelta(14), arrives))
            if first < units:
                later = arrives + timedelta(9)
                self.coming.append(Delivery(*about, units - first, today + timedelta(14), later))
            self.seen[organization, way] += 1

    def owed(self):
        return summed((each.organization, each.product, each.units) for each in self.coming)

    def reported(self, report, column):
        rows = self.workspace.printed("report", report)
        return summed(
            (row["organization_id"], row["variant_id"], float(row[column])) for row in rows
        )


def summed(rows):
    found = Counter()
    for organization, product, units in rows:
        found[organization, product] += units
    return {key: round(units) for key, units in found.items() if round(units)}


@pytest.mark.slow
def test_nothing_is_ordered_twice_and_nothing_on_order_is_forgotten(workspace):
    business = Business(workspace, seed=1)
    rows = [(each, name, "Acme", *TERMS[name]) for each in ORGANIZATIONS for name in TERMS]
    business.add("organization_id,variant_id,supplier_id,min_order_qty,pack_size", rows)
    for week in range(WEEKS):
        today = START + timedelta(7 * week)
        business.trade([today - timedelta(n) for n in reversed(range(7 if week else 42))])
        assert workspace.run("refresh").returncode == 0
        assert business.reported("incoming", "quantity") == business.owed(), today
        proposed = business.reported("buy", "order_qty")
        for key in proposed:
            # No product that is bought has as much as its whole target in stock and on its way.
            positions = [(*key, shop) for shop in SHOPS]
            supply = sum(map(business.stock.get, positions)) + business.owed().get(key, 0)
            assert supply < 60 * sum(map(business.paces.get, positions)), (today, key)
        for organization in sorted({organization for organization, _ in proposed}):
            business.order(organization, today)
        assert business.reported("buy", "order_qty") == {}, today
        assert business.reported("incoming", "quantity") == business.owed(), today
    assert len(business.seen) == 8 and min(business.seen.values()) >= 5
