"""An order's tax, shipping and customer: their columns, their lines, and the value without them."""

import random
from decimal import Decimal

import pytest

from etl.store import value_includes
from tests.exports.test_revised_systems import add_in_format_2
from tests.workspaces import lines, refused

FIELDS = ("tax_amount", "shipping_amount", "customer_key")
LINES = "order_id,variant_id,line_value,tax_amount,shipping_amount"
SHOPIFY = "Name,Email,Financial Status,Subtotal,Shipping,Taxes,Total,Lineitem quantity,Lineitem sku"


def amounts(workspace):
    found = workspace.merged("orders", "order_id, tax_amount, shipping_amount")
    return {order: tuple(both) for order, *both in found}


@pytest.mark.parametrize(
    ("columns", "row", "expected"),
    [
        ("Sales Tax,Shipping,Customer Email", "8.30,4.90,a@example.com", None),
        ("MwSt-Betrag,Versandgebühr,E-Mail", "8.35,4.95,a@example.com", None),
        ("消費税,送料,メールアドレス", "835,495,a@example.com", None),
        ("Tax,Shipping,Email", "10,5,a@example.com", None),
        ("Tax,Freight Charge,Shipping,Email", "0,7,5,a@example.com", "Tax,Shipping,Email"),
        ("VAT,Freight Charge,Email", "19,7.50,a@example.com", ",,Email"),
        ("VAT,Shipping,Customer", "19,Express,a@example.com", ",,Customer"),
        ("Tax,Shipping,Customer ID", "19%,2026-03-02,C1", ",,"),
        ("Tax ID,Shipping Cost,Customer Key", "123,4.95,17", ",,"),
    ],
)
def test_the_three_fields_take_only_columns_that_are_theirs(workspace, columns, row, expected):
    mapping = workspace.read(f"Order No,Order Total,{columns}\n1,100,{row}").import_config.mapping
    assert ",".join(mapping.get(name, [""])[0] for name in FIELDS) == (expected or columns)
    assert ("client_id" in mapping) == (expected == ",,")


def test_rates_and_codes_are_no_amounts_and_only_what_is_read_is_said_to_come_off(workspace):
    header = "Order No,Order Total,Tax,Shipping"
    rows = workspace.read(f"{header}\n1,100,19,1\n2,50,19,2")
    assert rows.import_config.mapping.keys().isdisjoint(FIELDS)
    ((question, _),) = workspace.tried(f"{header}\n1,100,19,5\n2,50,19,5").answered
    assert question.facts == (
        "Net revenue is Order Total without any shipping that it includes. "
        "No column is read as tax, so this file takes none off."
    )


def test_tax_by_line_adds_up_and_repeated_shipping_counts_once_also_in_later_files(workspace):
    workspace.add(f"{LINES}\n1,A,10,2,5\n1,B,20,4,5\n2,A,10,2,5\n2,B,10,2,5")
    workspace.add(f"{LINES}\n3,A,10,2,0\n3,B,10,2,7")
    assert amounts(workspace) == {"1": (6, 5), "2": (4, 5), "3": (4, 7)}

    differing = f"{LINES}\n4,A,10,2,5\n4,B,20,4,6"
    with refused("--answer shipping_rows=add"):
        workspace.read(differing)
    with refused("differs between the rows of one order"):
        workspace.read(differing, answers={"shipping_rows": "once"})
    workspace.add(differing, answers={"shipping_rows": "add"})
    assert amounts(workspace)["4"] == (6, 11)


def test_a_column_that_is_repeated_on_some_orders_and_differs_on_others_is_asked_about(workspace):
    with refused("--answer tax_rows=once"):
        workspace.read(f"{LINES}\n1,A,10,6,\n1,B,20,6,\n2,A,10,2,\n2,B,20,4,")


def test_each_way_of_writing_an_orders_amount_on_its_lines_gives_the_same(workspace):
    chance, rows, expected = random.Random(1), [], {}
    for order in map(str, range(60)):
        worth = [chance.randint(1, 4) * 10 for _ in range(chance.randint(1, 4))]
        shipping, is_repeated = Decimal(chance.choice(["0", "4.90"])), chance.random() < 0.5
        for place, each in enumerate(worth):
            on_line = shipping if is_repeated or not place else chance.choice(["", 0])
            rows.append((order, f"P{place}", each, each // 5, on_line))
        expected[order] = (sum(worth) // 5, shipping)
    workspace.add(lines(LINES, rows))
    assert amounts(workspace) == expected


@pytest.mark.parametrize(
    ("column", "included"),
    [
        ("Total", "both"),
        ("Order Total incl. VAT", "both"),
        ("Magnet Sales", "both"),
        ("Sub Total", "neither"),
        ("Net Amount", "neither"),
        ("Nettobetrag", "neither"),
        ("Total excl. tax and shipping", "neither"),
        ("Subtotal incl. VAT", "tax"),
        ("TotalExcludingTax", "shipping"),
        ("Total HT", "shipping"),
    ],
)
def test_the_name_of_a_value_says_what_it_includes(column, included):
    assert value_includes.by_name(column) == included


@pytest.mark.slow
def test_tax_and_shipping_come_off_a_value_only_where_it_includes_them(workspace):
    own = "tax_amount,shipping_amount"
    workspace.add(f"order_id,order_value,{own}\nwhole,125,20,5\nno value,,20,5")
    for order, header, row in [
        ("goods", "Amount,Grand Total", "100,125"),
        ("gross goods", "Subtotal,Total", "120,125"),
    ]:
        value = {"order_value": [header.split(",")[0]]}
        workspace.add(f"order_id,{header},{own}\n{order},{row},20,5", mapping=value)
    workspace.add("order_id,Net Amount\ntwo files,100")
    workspace.add(f"order_id,{own}\ntwo files,20,5")
    workspace.add(f"order_id,variant_id,line_value,{own}\nlines,A,100,20,5")
    workspace.add(
        f"order_id,variant_id,Line Total incl VAT,{own}\ngross lines,A,120,20,5",
        mapping={"line_value": ["Line Total incl VAT"]},
    )
    amazon = "amazon-order-id,sku,currency,item-price,item-tax,shipping-price"
    workspace.add(f"{amazon}\nin dollars,A,USD,100,20,5")
    workspace.add(f"{amazon}\nin euros,A,EUR,120,20,5")
    workspace.add(
        "Type,Order number,Legacy order ID,Net amount,Custom label,Gross transaction amount,"
        "Seller collected tax,Shipping and handling\nOrder,ebay,1,110,A,125,20,5"
    )
    workspace.refresh()
    query = """select order_id, net_revenue from mart_partner_orders
        inner join stg_order_keys using (order_key)"""
    assert dict(workspace.gateway().query(query).fetchall()) == {
        **dict.fromkeys(["whole", "goods", "gross goods", "two files"], 100),
        **dict.fromkeys(["lines", "gross lines", "in dollars", "in euros", "ebay"], 100),
        "no value": None,
    }


@pytest.mark.slow
def test_shopifys_export_fills_all_three_also_with_a_layout_of_an_earlier_release(workspace):
    old = f"{SHOPIFY}\n#1,a@example.com,paid,100,5,20,125,1,CUP\n#1,a@example.com,,,,,,1,MUG"
    add_in_format_2(workspace, old, mapping={name: [] for name in FIELDS})
    added = workspace.add(f"{SHOPIFY}\n#2,A@example.com,paid,10,0,2,12,1,CUP")
    assert "did not read the tax" in added.warnings[0]
    workspace.add(old, name="old.csv")
    assert amounts(workspace) == {"#1": (20, 5), "#2": (2, 0)}
    assert len(workspace.merged("orders", "customer_key")) == 1


def test_amazons_equal_lines_each_have_their_own_tax_and_shipping(workspace):
    header = "amazon-order-id,sku,item-price,item-tax,shipping-price"
    workspace.add(f"{header}\n701-1,CUP,10,2,1.5\n701-1,MUG,20,2,1.5")
    assert amounts(workspace) == {"701-1": (4, 3)}
