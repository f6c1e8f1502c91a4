import random
import re
from collections import defaultdict
from datetime import date, timedelta
from decimal import Decimal
from fractions import Fraction
from math import floor

import pytest

from analysis.findings import partners as findings
from analysis.query_context import QueryContext
from etl import partner_fees
from etl import rules as stored_rules
from etl.partner_fees import Fee
from tests.pages.running import App
from tests.workspaces import ROOT, as_dicts, lines, pick, refused
from warehouse import rules
from warehouse.selection import Selection

MANUAL = (ROOT / "docs" / "partners.md").read_text(encoding="utf-8")
JANUARY = {"first": "2026-01-01", "last": "2026-01-31"}
COSTS = ("partner_cost", "cost_per_new_customer", "return_on_cost")
RULES = """
    code,channel,vendor,commission_pct
    POD,Podcast,Pod,10
    A1,Video,Ace,10
    A2,Social,ACE,12.5
    A3,Video,ace,
    MAIL,Email,,
    ABROAD,Video,Abroad,10
    TWO,Video,Two,10
    IDLE,Video,Idle,10
    LOYAL,Video,Loyal,
    PLAIN,Video,Plain,"""
FEES = """
    vendor,cost_date,amount,currency
    aCe,2026-01-31,100,EUR
    Abroad,2026-03-05,9,
    Ace,2026-02-01,7,EUR
    Abroad,2026-01-05,30,USD
    Two,2026-01-05,20,
    Idle,2026-01-05,50,eur
    Nobody,2026-01-05,5,EUR"""
ODD_ORDERS = """
    order_id,client_id,carrier,order_date,customer_key,discount_code,order_value,currency
    a1,odd,DHL,2026-01-05,x1,A1,100,EUR
    a2,odd,UPS,2026-01-06,x2,A2,200,EUR
    a3,odd,UPS,2026-01-07,,A3,400,EUR
    b1,odd,DHL,2026-01-05,x3,ABROAD,100,EUR
    t1,odd,DHL,2026-01-05,x4,TWO,100,EUR
    t2,odd,DHL,2026-01-05,x5,TWO,100,GBP
    m1,odd,DHL,2026-01-05,,MAIL,100,EUR"""
PARTNER_OF = {"POD": "Pod", "A1": "Ace", "A2": "Ace", "A3": "Ace", "MAIL": "Email"}
PARTNER_OF |= {"OTHER": "Unmapped", None: "No code"}
COMMISSION_OF = {"POD": Fraction(1, 10), "A1": Fraction(1, 10), "A2": Fraction(1, 8)}


def random_orders():
    """The orders of two clients who share their customers' keys, and whose data ends apart."""
    chance, orders = random.Random(7), []
    for n in range(600):
        client = chance.choice(["R1", "R2"])
        value = chance.choice([0, *(chance.randint(2000, 20000) for _ in range(9))])
        orders.append(
            {
                "order_id": 1000 + n,
                "client_id": client,
                "order_date": date(2024, 1, 1)
                + timedelta(10 * chance.randrange(30 if client == "R1" else 20)),
                "order_status": chance.choice(["Cancelled", *["Open"] * 7]),
                "customer_key": chance.choice([None, *(f"k{k}" for k in range(120))]),
                "discount_code": chance.choice(list(PARTNER_OF)),
                "currency": chance.choice(["EUR", "EUR", "CHF"]),
                "order_value": Decimal(value) / 100,
                "tax_amount": Decimal(value // 6) / 100,
                "shipping_amount": chance.choice([None, Decimal("4.90")]),
                "refunded_amount": chance.choice([None, 0, Decimal(chance.randint(1, 9000)) / 100]),
            }
        )
    return orders


def orders_that_differ():
    """Half of Loyal's customers come back, and a tenth of Plain's and of those without a code."""
    rows = []
    for code, customers, every in [("LOYAL", 60, 2), ("PLAIN", 60, 10), ("", 400, 10)]:
        for n in range(customers):
            key = f"{code}-{n}"
            rows.append((f"{key}a", "big", "2023-01-05", key, code))
            rows += [(f"{key}b", "big", "2023-02-05", key, "")] * (n % every == 0)
    rows += [(f"last {n}", "big", f"2023-0{3 + n % 3}-20", f"last {n}", "") for n in range(60)]
    return lines("order_id,client_id,order_date,customer_key,discount_code", rows)


def fill(workspace):
    fees, orders = re.findall(r"```text\n(.*?)```", MANUAL, re.DOTALL)
    workspace.add(orders, constants={"client_id": "manual"})
    many = random_orders()
    for client in ("R1", "R2"):
        own = [each.values() for each in many if each["client_id"] == client]
        workspace.add(lines(",".join(many[0]), own))
    for text in [orders_that_differ(), ODD_ORDERS, RULES, fees, FEES]:
        workspace.add(text)
    workspace.add("order_id,refunded_amount\nt1,150", "returns")
    workspace.user("admin", "admin")
    workspace.user("client", "viewer", "odd")
    workspace.refresh()


@pytest.fixture(scope="module")
def brand(made_once):
    return made_once("partners", fill)


def by_partner(rows):
    return {(row["vendor"], row["currency"]): row for row in rows}


def test_the_manuals_example(brand):
    pod = by_partner(brand.report("partners", **JANUARY))["Pod", "EUR"]
    stated = dict(re.findall(r"^\| `(\w+)` \| .* \| ([\d.]+) \|", MANUAL, re.MULTILINE))
    assert len(stated) == 7
    assert {name: float(pod[name]) for name in stated} == pytest.approx(
        {name: float(figure) for name, figure in stated.items()}
    )


def in_cents(amount):
    return Fraction(floor(amount * 100 + Fraction(1, 2)), 100)


def replay(orders, first_day, last_day):
    """Each client's, partner's and currency's figures, order by order."""
    kept = [each for each in orders if each["order_status"] != "Cancelled"]
    groups = defaultdict(lambda: defaultdict(list))
    for order in kept:
        client, day, code = pick(order, "client_id", "order_date", "discount_code")
        if not first_day <= day <= last_day:
            continue
        group = groups[client, PARTNER_OF[code], order["currency"]]
        amounts = pick(order, "order_value", "tax_amount", "shipping_amount", "refunded_amount")
        value, tax, shipping, refund = (Fraction(each or 0) for each in amounts)
        net = in_cents(max(value - tax - shipping, 0) * (1 - min(refund / (value or 1), 1)))
        for name, amount in [("value", value), ("refund", refund), ("net", net)]:
            group[name].append(amount)
        if code in COMMISSION_OF:
            group["commission"].append(in_cents(net * COMMISSION_OF[code]))
        own = sorted(
            pick(each, "order_date", "order_id")
            for each in kept
            if pick(each, "client_id", "customer_key") == (client, order["customer_key"])
        )
        if order["customer_key"]:
            group["new"].append(own[0] == (day, order["order_id"]))
            now = max(each["order_date"] for each in orders if each["client_id"] == client)
            if group["new"][-1] and (now - day).days >= 90:
                group["again"].append(any(0 < (later - day).days <= 90 for later, _ in own))
    return {
        key: (
            sum(group["net"]),
            100 * sum(group["refund"]) / sum(group["value"]) if any(group["value"]) else None,
            sum(group["new"]) if group["new"] else None,
            100 * sum(group["again"]) / len(group["again"]) if group["again"] else None,
            sum(group["commission"]) if group["commission"] else None,
        )
        for key, group in groups.items()
    }


@pytest.mark.parametrize("days", [("2024-01-01", "2024-12-31"), ("2024-03-15", "2024-05-20")])
def test_random_orders_give_the_figures_of_a_plain_replay(brand, days):
    def plain(figures):
        return [None if each is None else round(float(each), 6) for each in figures]

    names = ("net_revenue", "refund_pct", "new_customers", "repeat_pct", "partner_cost")
    found = {
        pick(row, "client_id", "vendor", "currency"): plain(pick(row, *names))
        for row in brand.report("partners", "client_id", first=days[0], last=days[1])
    }
    expected = replay(random_orders(), *map(date.fromisoformat, days))
    assert found == {key: plain(figures) for key, figures in expected.items()}


def test_each_rule_has_its_rate_and_a_vendor_is_one_in_any_case(brand):
    ace = by_partner(brand.report("partners", **JANUARY))["Ace", "EUR"]
    assert pick(ace, "orders", "partner_commission", "partner_fees") == (3, 35, 100)
    assert pick(ace, "partner_cost", "new_customers", "cost_per_new_customer") == (135, 2, 67.5)
    orders = brand.report("partner_orders", vendor="Ace", **JANUARY)
    assert sum(row["net_revenue"] for row in orders) == ace["net_revenue"] == 700


def test_what_the_data_cannot_tell_is_empty(brand):
    rows = by_partner(brand.report("partners", **JANUARY))
    assert pick(rows["Email", "EUR"], "new_customers", "repeat_pct", *COSTS) == (None,) * 5
    # This client's data ends in January, although another's goes on to April.
    assert rows["Ace", "EUR"]["repeat_pct"] is None
    (untold,) = brand.report("partners", client_id="big", vendor="Loyal")
    assert pick(untold, "net_revenue", "refund_pct") == (None, None)


def test_a_returns_refund_counts_and_leaves_no_less_than_nothing(brand):
    rows = by_partner(brand.report("partners", **JANUARY))
    assert pick(rows["Two", "EUR"], "net_revenue", "refund_pct") == (0, 150)
    assert rows["Two", "GBP"]["refund_pct"] == 0


def test_a_fee_without_orders_or_in_another_currency_is_a_row_of_its_own(brand):
    rows = by_partner(brand.report("partners", **JANUARY))
    assert pick(rows["Idle", "EUR"], "orders", "net_revenue", *COSTS) == (0, 0, 50, None, 0)
    apart = [("Abroad", "EUR"), ("Abroad", "USD"), ("Two", "GBP"), ("Two", None)]
    assert [pick(rows[key], *COSTS) for key in apart] == [
        (cost, None, None) for cost in (10, 30, 10, 20)
    ]
    without_currency = brand.total("partners", vendor="Abroad", first="2026-03-01")
    assert pick(without_currency, "currency", "partner_cost") == ("EUR", 9)
    assert pick(brand.checks(), "fees_without_rule", "fees_in_other_currency") == (1, 2)


@pytest.mark.parametrize(
    ("by", "where"),
    [(["carrier"], {}), (["miss_reason"], {}), (["channel"], {}), ([], {"code": "A1"})],
)
def test_a_fee_is_not_charged_against_some_of_a_partners_orders(brand, by, where):
    rows = brand.report("partners", *by, vendor="Ace", **where, **JANUARY)
    assert {pick(row, "partner_fees", *COSTS) for row in rows} == {(None,) * 4}
    assert sum(row["partner_commission"] for row in rows) == (10 if where else 35)


def test_a_fee_stays_whole_by_month_and_in_its_partners_only_channel(brand):
    months = brand.report("partners", "month", vendor="Ace", first="2026-01-01")
    assert [row["partner_cost"] for row in months] == [135, 7]
    assert brand.total("partners", channel="Podcast", **JANUARY)["partner_cost"] == 62.5


def test_a_limited_user_gets_no_row_and_no_rate(brand):
    for name in ("partners", "partner_orders", "partner_differences"):
        assert brand.report(name, user="client") == []
    rates = brand.gateway("client").query("select distinct commission_pct from int_coded_orders")
    assert rates.fetchall() == [(None,)]
    app = App(brand, "client", "discount-channels", tab="channels")
    assert "channel" in app.table()[0] and "Partners" not in app.everything


@pytest.mark.slow
def test_a_row_leads_to_its_orders(brand):
    january = {"from": JANUARY["first"], "to": JANUARY["last"]}
    app = App(brand, "admin", "discount-channels", tab="channels", pick="Ace", **january)
    assert "not what would have happened without it" in app.text
    assert ("Abroad", "USD") in by_partner(app.table())
    assert [row["order_id"] for row in app.table(1)] == ["a3", "a2", "a1"]


def test_only_the_partner_whose_repeat_rate_differs_is_a_finding(brand):
    context = QueryContext(brand.gateway(), Selection(date(2023, 1, 1), date(2024, 12, 31)))
    (found,) = findings.unusual_repeat_rates(context)
    assert found.is_good and found.text == (
        "Of 60 new customers through Loyal, 30 ordered again within 90 days (50.0%, against 10.0% "
        "for other new customers)."
    )
    assert not list(findings.often_refunded(context))
    too_new = context.within(date(2023, 5, 1), date(2023, 6, 1))
    assert "through Loyal over all dates" in next(findings.unusual_repeat_rates(too_new)).text


def test_the_more_partners_are_compared_the_more_it_takes_to_stand_out():
    row = {"compared": "refunded", "such_orders": 20, "such_pct": 20, "others_such_pct": 8}
    row["z_score"] = 3.8
    assert [findings.stands_out(row | {"comparisons": n}) for n in (2, 200)] == [True, False]


def test_edited_fees_change_only_what_was_edited(workspace):
    day = date(2026, 1, 5)
    workspace.add(
        f"vendor,cost_date,amount,currency\nA,{day},100,\nB,{day},200,\nC,{day},300,",
        scales={"amount": 0.01},
    )
    before, after = [Fee("A", day, 1), Fee("B", day, 2)], [Fee("a", day, 1.5), Fee("D", day, 4)]
    partner_fees.save(workspace.home, before, after, "manager")
    merged = workspace.merged("partner_costs", "upper(vendor), amount")
    assert merged == [("A", 1.5), ("B", None), ("C", 3), ("D", 4)]
    # The layout of the files is still remembered as it was.
    (later,) = workspace.stored(f"vendor,cost_date,amount,currency\nE,{day},500,")
    assert later["amount"] == 5
    with refused("two fees"):
        partner_fees.save(workspace.home, [], [*before, *after], "manager")
    with refused("Fee 1 needs"):
        partner_fees.save(workspace.home, [], [Fee("A", day)], "manager")


@pytest.mark.slow
def test_a_typed_commission_is_a_percentage_however_small(workspace, brand):
    rule, long_ago = {"code": "A", "channel": "Video"}, brand.gateway().build.built_at
    stored_rules.save(workspace.home, [rule | {"commission_pct": "0,5"}], long_ago, "manager")
    assert workspace.merged("discount_rules", "commission_pct") == [(0.5,)]
    assert "1 stored commission will go" in workspace.tried("code,channel\nA,Video").effects[0]
    with refused("below 100%"):
        stored_rules.save(workspace.home, [rule | {"commission_pct": "-5"}], long_ago, "manager")
    shown = [row["commission_pct"] for row in as_dicts(rules.saved(brand.gateway()))]
    assert shown[:4] == ["10%", "10%", "12.5%", None]


@pytest.mark.parametrize(("written", "read"), [("1", 1), ("0.1", 10)])
def test_a_files_commission_is_a_fraction_only_below_one(workspace, written, read):
    (rule,) = workspace.stored(f"Code,Channel,Commission Rate\nA,Video,{written}")
    assert rule["commission_pct"] == read


@pytest.mark.parametrize(
    ("header", "name", "is_fees"),
    [
        ("Influencer,Date,Fee,Note", "export.csv", True),
        ("Vendor,Invoice Date,Amount,Note", "podcast costs.csv", True),
        ("Partner,Date,Cost,Note", "export.csv", True),
        ("Affiliate,Date,Fee,Order ID", "export.csv", False),
        ("Vendor,Date,Cost,SKU", "export.csv", False),
    ],
)
def test_a_list_of_fees_is_told_from_sales_and_purchases(workspace, header, name, is_fees):
    rows = workspace.read(f"{header}\nPod,2026-01-15,40,A1\nAce,2026-01-16,50,A2", name)
    assert (rows.import_config.dataset == "partner_costs") is is_fees


def test_commissions_that_could_be_half_or_half_a_percent_are_refused(workspace):
    with refused("0.75 could be 75% or 0.75%"):
        workspace.read("code,channel,commission_pct\nA,Pod,0.25\nB,Pod,0.75\nC,Pod,0")
