"""Amounts in cents, and other numbers that a factor turns into a field's unit."""

from decimal import Decimal

import pytest

from etl import column_aliases
from etl.add import add
from tests.workspaces import refused

CENTS = {"order_value": 0.01}


def values(rows):
    return [row["order_value"] for row in rows]


def test_a_scale_is_exact_and_applies_before_the_limit(workspace):
    rows = workspace.stored(
        "order_id,order_value,units_ordered\nA,1999,3\nB,12345678901234,7\nC,,1",
        scales=CENTS | {"units_ordered": 0.1},
    )
    assert values(rows) == [Decimal("19.99"), Decimal("123456789012.34"), None]
    assert workspace.merged("order_lines", "units_ordered") == [(0.1,), (0.3,), (0.7,)]
    with refused("is too large for units_ordered"):
        workspace.tried("order_id,units_ordered\nD,2000000", scales={"units_ordered": 1000})


def test_a_scale_stays_with_its_column_and_another_one_corrects_the_file(workspace):
    first = "Order,Total,Net\nA,1999,15"
    workspace.add(first, mapping={"order_value": ["Total"]})
    assert workspace.add(first, scales=CENTS).record.replaces == [1]
    assert workspace.add(first).is_repeat
    assert values(workspace.stored("Order,Total,Net\nB,250,2")) == [Decimal("2.5")]
    for change in ({"mapping": {"order_value": ["Net"]}}, {"scales": {"order_value": 1}}):
        assert workspace.tried("Order,Total,Net\nC,300,3", **change).import_config.scales == {}


def test_a_header_in_cents_scales_itself_until_it_is_overruled(workspace):
    added = workspace.add("Order,total_cents\nA,1999")
    assert added.warnings == ["total_cents is in cents, so it is divided by 100."]
    assert workspace.add("Order,total_cents\nB,5", scales={"order_value": 1}).warnings == []
    workspace.add("Order,total_cents\nC,7")
    assert workspace.merged("orders", "order_value") == [(5,), (7,), (Decimal("19.99"),)]


@pytest.mark.parametrize(
    ("column", "cell", "value"),
    [
        ("Total (dollars & cents)", "20", 20),
        ("total_cents", "19.50", 19.5),
        ("total_cents", "1950.0", 19.5),
    ],
)
def test_amounts_with_decimals_or_in_dollars_are_not_in_cents(workspace, column, cell, value):
    rows = workspace.stored(f"Order,{column}\nA,{cell}", mapping={"order_value": [column]})
    assert values(rows) == [value]


def test_a_column_that_was_stored_without_a_scale_stays_so_and_warns(workspace):
    workspace.add("Order,total_cents\nA,0.5")
    for order in "BC":
        done = workspace.run("add", workspace.file(f"Order,total_cents\n{order},1000"))
        assert "--scale order_value=0.01" in done.stdout + done.stderr
    assert workspace.merged("orders", "sum(order_value)") == [(2000.5,)]


def test_a_pinned_config_takes_no_scale_from_a_later_file(workspace):
    path = workspace.file("order_id,order_value\nA,5", "plain.csv")
    pinned = workspace.read(path).import_config.pinned(["order_id", "order_value"])
    workspace.add("order_id,order_value\nB,700", scales=CENTS)
    assert add(workspace.log, path, pinned, dry_run=True).import_config.scales == {}


def test_only_a_header_that_names_hundredths_has_a_scale():
    in_cents = ["Amount (cents)", "price_in_cents", "totalCents", "Betrag in Cent", "金额(分)"]
    in_cents += ["cents_total", "Цена, коп.", "Сумма в копейках"]
    others = ["Total", "Percents", "Per Cent", "Cost Cent", "Dollars and Cents", "评分", "Scents"]
    assert [each for each in in_cents + others if column_aliases.scale_in(each) == 0.01] == in_cents
    assert column_aliases.currency_in("amount_usd_cents") == "USD"


@pytest.mark.parametrize(
    ("option", "said"),
    [
        ("order_value=0.01", "order_value = Total, times 0.01"),
        ("order_value=0,01", "'0,01' is no factor"),
        ("order_value=0", "cannot be scaled by 0"),
        ("order_value=nan", "cannot be scaled by nan"),
        ("carrier=2", "carrier is no number or amount of orders"),
        ("line_value=0.01", "line_value is to be scaled, but no column fills it"),
    ],
)
def test_the_command_says_the_scale_or_what_is_wrong_with_it(workspace, option, said):
    done = workspace.run("add", workspace.file("Order,Total\nA,1999"), "--scale", option)
    assert said in done.stdout + done.stderr
    assert (done.returncode == 0) == ("times" in said)


@pytest.mark.parametrize(("total", "client"), [(19.99, "A"), (250, "B")])
def test_a_file_that_may_not_be_in_cents_as_the_last_one_was_is_asked_about(
    workspace, total, client
):
    export, whose = "Order No,Order Date,Total\n{},2026-03-02,{}", {"client_id": client}
    workspace.add(
        export.format(1, 1999), scales={"order_value": 0.01}, constants={"client_id": "A"}
    )
    with refused("Total was multiplied by 0.01"):
        workspace.tried(export.format(2, total), constants=whose)
    plain = workspace.tried(
        export.format(2, total), constants=whose, answers={"scale": "as_written"}
    )
    assert float(plain.dry_run_result.revenue[None]) == total
