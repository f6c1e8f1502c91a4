import re
from collections import Counter
from decimal import Decimal

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from etl import rules as stored_rules
from tests.workspaces import as_dicts, at, column, lines, pick, refused
from warehouse import rules, sql
from workspace.errors import Refused

SHOPIFY = """\
Name,Email,Financial Status,Fulfillment Status,Fulfilled at,Currency,Total,Discount Code,\
Discount Amount,Shipping Method,Created at,Lineitem quantity,Lineitem price,Lineitem sku,\
Billing Name,Notes,Cancelled at,Refunded Amount,Location,Shipping Country
#1001,private@example.com,paid,fulfilled,2026-03-09 09:00:00 -0400,USD,100.00,SAVE10,10.00,Ground,\
2026-03-02 14:05:00 -0500,1,60.00,A,Private Name,"Ring twice,
then wait",,0.00,,US
#1001,private@example.com,,,,,,,,,2026-03-02 14:05:00 -0500,2,25.00,,,,,,,
#1002,,partially_refunded,partial,,USD,50.00,,5.00,Ground,\
2026-03-10 23:30:00 -0400,1,55.00,B,,,,20.00,,CA
#1003,,refunded,unfulfilled,,USD,70.00,SAVE10,7.00,Ground,\
2026-03-11 10:00:00 -0400,1,77.00,B,,,,70.00,,US
#1004,,refunded,fulfilled,2026-03-12 10:00:00 -0400,EUR,30.00,save10,3.00,Air,\
2026-03-11 10:00:00 -0400,1,33.00,B,,,,30.00,,DE
"""


def test_a_shopify_export_gives_the_shops_totals_and_stores_nobodys_name(workspace):
    with refused("time_zone"):
        workspace.add(SHOPIFY)
    workspace.set(time_zone="America/New_York")
    workspace.add(SHOPIFY)
    workspace.add("code,channel\nSAVE*,Email")
    workspace.refresh()
    orders = workspace.by_order()
    assert pick(orders["#1001"], "ship_date", "total_lines", "is_in_full") == (
        at("2026-03-09 09:00"),
        2,
        True,
    )
    assert (orders["#1002"]["is_in_full"], orders["#1003"]["outcome"]) == (False, "cancelled")
    assert [
        pick(row, "channel", "currency", "revenue", "discount", "refunds")
        for row in workspace.report("channels")
    ] == [("Email", "EUR", 30, 3, 30), ("Email", "USD", 100, 10, 0), ("No code", "USD", 50, 5, 20)]
    assert [pick(row, "channel", "orders") for row in workspace.report("otif", "channel")] == [
        ("Email", 3),
        ("No code", 1),
    ]
    stored = workspace.log.imports()[0].tables
    assert not {"client_id", "consignee_id"} & set(stored["orders"])
    assert not any(
        b"rivate" in path.read_bytes() for path in workspace.home.root.rglob("*") if path.is_file()
    )


def test_an_order_with_two_codes_is_counted_once(workspace):
    workspace.add('order_id,order_value,discount_code\nA,100.00,IGNORED\nB,100,"b, A"\nC,50,a')
    workspace.add("order_id,code,discount_amount\nA,a,5\nA,B,8\nA,odd,20\nlater,A,1")
    workspace.add("code,channel\nA,Email\nB,Podcast")
    workspace.refresh()
    mapped = [
        pick(row, "order_channel_id", "code") for row in workspace.model("discount_code_mapping")
    ]
    assert mapped[:2] == [
        ("default:A:discount_code_mapping", "A"),
        ("default:A:discount_code_mapping", "B"),
    ]
    assert [
        pick(row, "channel", "revenue", "discount") for row in workspace.report("channels")
    ] == [("Email", 150, None), ("Podcast", 100, 33)]
    assert workspace.checks() == {"codes_without_order": 1}


def test_which_rule_wins(workspace):
    codes = ["vip_1", "VIPX1", "WELCOME10", "WELCOME25", "50%OFF", "50XOFF", "TIE", "TWICE"]
    workspace.add(lines("order_id,discount_code", [(code, code) for code in codes]))
    listed = [
        ("VIP_*", "vip"),
        ("WELCOME10", "exact"),
        ("WELCOME*", "longer"),
        ("WEL*", "short"),
        ("50%*", "half"),
        ("TI*", "earlier"),
        ("*IE", "later"),
        ("TWICE", "earlier"),
        ("twice", "later"),
        ("NONE", "idle"),
    ]
    workspace.add(lines("code,channel", listed))
    workspace.refresh()
    assert column(workspace.by_order("order_channel_source"), "channel") == {
        "vip_1": "vip",
        "VIPX1": "Unmapped",
        "WELCOME10": "exact",
        "WELCOME25": "longer",
        "50%OFF": "half",
        "50XOFF": "Unmapped",
        "TIE": "later",
        "TWICE": "later",
    }
    draft = [{"code": code, "channel": channel} for code, channel in listed]
    states = {
        row["rule"]: row["rule_state"]
        for row in as_dicts(rules.preview(workspace.gateway(), draft))
    }
    assert pick(states, "VIP_*", "WEL*", "NONE") == (
        "Matches",
        "Shadowed by another rule",
        "Matches nothing",
    )


def test_saved_rules_are_the_whole_list_and_never_overwrite_newer_ones(workspace):
    workspace.add("order_id,discount_code\nA,X")
    workspace.add("code,channel\nX,Old")
    built_at = workspace.refresh().built_at
    stored_rules.save(workspace.home, [], built_at, "manager")
    with pytest.raises(Refused, match="have changed"):
        stored_rules.save(workspace.home, [{"code": "X", "channel": "Stale"}], built_at, "other")
    workspace.refresh()
    assert workspace.total("channels")["channel"] == "Unmapped"


CODE = st.text("AB_%!", min_size=1, max_size=4)
ORDER = st.tuples(
    st.sampled_from(["EUR", "USD"]), st.integers(0, 99_999), st.lists(CODE, max_size=3)
)
PATTERNS = st.lists(st.text("AB_%!**", min_size=1, max_size=4), min_size=6, max_size=15)


def best_rules(codes, patterns):
    """For each code that a rule fits, the place of the winning rule in its list."""
    best = {}
    for code in codes:
        fitting = [
            ("*" not in pattern, len(pattern.replace("*", "")), n)
            for n, pattern in enumerate(patterns)
            if re.fullmatch(".*".join(map(re.escape, pattern.split("*"))), code)
        ]
        if fitting:
            best[code] = max(fitting)[2]
    return best


@settings(max_examples=25)
@given(st.lists(CODE, min_size=10, max_size=30), PATTERNS)
def test_each_code_gets_its_best_rule(run_model, codes, patterns):
    listed = [
        {"rule_no": n, "rule": pattern, "match_type": "wildcard" if "*" in pattern else "direct"}
        for n, pattern in enumerate(patterns)
    ]
    used = [{"code": code} for code in codes]
    matches = run_model("int_rule_matches", int_order_codes=used, stg_rules=listed)
    winners = {row["code"]: row["rule_no"] for row in matches if row["is_winner"]}
    assert winners == best_rules(codes, patterns)


@pytest.mark.slow
@settings(max_examples=3)
@given(st.lists(ORDER, min_size=25, max_size=50), PATTERNS)
def test_channel_revenue_is_order_revenue_and_each_code_gets_its_best_rule(
    new_workspace, orders, patterns
):
    workspace = new_workspace()
    rows = [
        (n, currency, Decimal(cents) / 100, f'"{",".join(codes)}"')
        for n, (currency, cents, codes) in enumerate(orders)
    ]
    workspace.add(lines("order_id,currency,order_value,discount_code", rows))
    workspace.add(
        lines("code,channel", [(pattern, f"rule {n}") for n, pattern in enumerate(patterns)])
    )
    workspace.refresh()
    by_channel, by_order = Counter(), Counter()
    for row in workspace.report("channels", "code"):
        by_channel[row["currency"]] += row["revenue"]
    for _, currency, value, _ in rows:
        by_order[currency] += value
    assert by_channel == by_order

    best = best_rules({code for _, _, codes in orders for code in codes}, patterns)
    expected = {code: f"rule {n}" for code, n in best.items()}
    assert {
        row["code"]: row["channel"] for row in workspace.model("discount_code_mapping")
    } == expected


def test_thousands_of_rules_that_share_a_prefix_need_little_memory(workspace, limit_memory):
    """Trying each rule on every code with its prefix would be 32 million pairs."""
    workspace.add(lines("order_id,discount_code", [(n, f"CREATOR-{n}-{n}") for n in range(4000)]))
    workspace.add(lines("code,channel", [(f"CREATOR-*-{n}", f"Creator {n}") for n in range(8000)]))
    limit_memory("300MB")
    # The limit is harder to keep with several.
    sql.connect().execute("reset threads")
    workspace.refresh()
    channels = column(workspace.by_order("order_channel_source"), "channel")
    assert channels == {str(n): f"Creator {n}" for n in range(4000)}
