"""A small business that buys, for the tests in this folder."""

from datetime import date, timedelta

from tests.workspaces import lines

DAY = date(2026, 3, 31)
STOCK = "variant_id,shop_id,snapshot_date,current_stock_qty"


def day(days):
    return DAY + timedelta(days)


def sell(workspace, paces, days=range(-41, 1)):
    rows = [(*key.split("/"), day(n), pace) for key, pace in paces.items() for n in days]
    workspace.add(lines("variant_id,shop_id,sale_date,quantity", rows))


def count(workspace, on, stock, on_order=None):
    rows = [(*key.split("/"), day(on), stock[key], (on_order or {}).get(key, "")) for key in stock]
    workspace.add(lines(STOCK + ",on_order_qty", rows))


def purchase(workspace, *arguments):
    done = workspace.run("purchase", *map(str, arguments))
    assert done.returncode == 0, done.stderr
    return done.stdout


def to_buy(workspace, **where):
    return {row["variant_id"]: row["order_qty"] for row in workspace.report("buy", **where)}


def on_order(workspace):
    """By product, the units of each kind of delivery."""
    found = {}
    for row in workspace.report("incoming"):
        kinds = found.setdefault(row["variant_id"], {})
        kinds[row["delivery_kind"]] = round(kinds.get(row["delivery_kind"], 0) + row["quantity"], 2)
    return found
