"""The manual's examples say what the program gives."""

import re
from datetime import date, timedelta

from tests.workspaces import ROOT, column, lines


def example(page):
    text = (ROOT / "docs" / page).read_text(encoding="utf-8")
    return text.partition("## A worked example")[2].partition("\n## ")[0]


def test_the_example_of_metrics(workspace):
    text = example("metrics.md")
    rows = [row for row in re.findall(r"^\|(.*)\|$", text, re.MULTILINE) if "---" not in row]
    workspace.add("\n".join(",".join(map(str.strip, row.split("|"))) for row in rows), "orders")
    workspace.refresh()
    orders, total = workspace.by_order(), workspace.total("otif")
    outcomes = ["on_time", "on_time", "late", "overdue", "pending", "cancelled"]
    assert column(orders, "outcome") == dict(zip("ABCDEF", outcomes, strict=True))
    said = [
        f"C is late by {orders['C']['days_late']} days",
        f"D is overdue by {orders['D']['days_late']} days",
        f"On time is {total['on_time_pct']:.1f}%",
        f"In full is {total['in_full_pct']:.1f}%",
        f"OTIF is {total['otif_pct']:.1f}%",
        f"Unit fill is {total['unit_fill_pct']:.1f}%",
        f"time to ship is {workspace.total('cycle_time')['median_hrs']:.0f} hours",
    ]
    assert [each for each in said if each not in text] == []


def test_the_example_of_stock(workspace):
    counted_on = date(2026, 3, 31)
    sales = [("P", counted_on - timedelta(days), 10) for days in range(90)]
    workspace.add(lines("variant_id,sale_date,quantity", sales))
    workspace.add(f"variant_id,snapshot_date,current_stock_qty\nP,{counted_on},20")
    workspace.add("variant_id,unit_price,lead_time_days,pack_size\nP,5,14,48", "products")
    workspace.refresh()
    (position,), (line,) = workspace.report("reorder"), workspace.report("buy")
    said = [
        f"runs out after {(position['stockout_date'] - counted_on).days} days",
        f"The order is {position['restock_qty']:.0f} units",
        f"sales at stake are {position['value_at_stake']:.0f}.",
        f"supplier's order is {line['order_qty']:.0f} units",
    ]
    assert [each for each in said if each not in example("stock.md")] == []


def test_the_example_of_suppliers(workspace):
    text = (ROOT / "docs" / "inbound.md").read_text(encoding="utf-8")
    workspace.add(text.partition("```csv\n")[2].partition("```")[0])
    workspace.refresh()
    supplier = workspace.total("suppliers")
    assert f"Oakline's OTIF is {supplier['otif_pct']:.2f}%" in text
    assert f"its lead time is {supplier['median_lead_days']:.0f} days" in text
