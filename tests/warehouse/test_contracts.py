import random
import re
import tomllib
from collections import defaultdict
from datetime import date, datetime, timedelta
from decimal import ROUND_HALF_UP, Decimal
from math import ceil

import pytest
from pytest import approx

from analysis import scorecard, service, targets, words
from analysis.findings import misses
from analysis.query_context import QueryContext
from tests.documents import pdf_text, sheets
from tests.workspaces import ROOT, at, lines, pick, refused

MANUAL = (ROOT / "docs" / "contracts.md").read_text(encoding="utf-8")
EXAMPLE = [
    [cell.strip() for cell in row.split("|")]
    for row in re.findall(r"^\| (\w+ \| \d+ \|.*)\|$", MANUAL, re.MULTILINE)
]
PUT_AWAY = {"measure": "put_away_pct", "target_pct": 90, "within_hours": 24}
RETURNS = {"measure": "returns_processed_pct", "target_pct": 90, "within_hours": 48}
EXCUSES = [{"name": "Hold", "party": "client", "excused": True}]


def fill(workspace):
    """The manual's examples, and a second client whose target is in a file."""
    (target,) = tomllib.loads(MANUAL.partition("```toml\n")[2].partition("```")[0])["target"]
    timed = [{"client_id": "ACME"} | each for each in (PUT_AWAY, RETURNS)]
    workspace.set(target=[target, *timed], reason=EXCUSES)
    orders = [("b", "BETA", "UPS", "2026-03-02", "2026-03-02", None, None)]
    for month, (_, due, late, excused, *_) in enumerate(EXAMPLE, start=1):
        for n in range(int(due)):
            shipped = date(2026, month, 4 if n < int(late) else 3)
            reason = "Hold" if n < int(excused) else None
            dates = (date(2026, month, 3), shipped, shipped + timedelta(2))
            orders.append((f"{month}-{n}", "ACME", "DHL", *dates, reason))
    header = "order_id,client_id,carrier,promised_date,ship_date,delivered_date,miss_reason"
    workspace.add(lines(f"order_date,{header}", [("2026-01-01", *row) for row in orders]))
    workspace.add("client_id,on_time_target_pct\nACME,50\nBETA,90")
    receipts = """
        order_id,client_id,delivered_date,put_away_at
        unrecorded,ACME,2026-03-02 08:00,
        quick,ACME,2026-04-02 08:00,2026-04-02 14:00
        slow,ACME,2026-04-02 08:00,2026-04-03 14:00
        waiting,ACME,2026-04-08 08:00,
        new,ACME,2026-04-10 08:00,"""
    workspace.add(receipts, "inbound")
    returns = """
        order_id,return_id,variant_id,quantity,return_date,processed_at
        2-1,R1,A,1,2026-03-05,2026-03-07
        2-1,R1,B,1,2026-03-05,2026-03-06
        2-2,R2,A,1,2026-03-05,2026-03-06
        2-2,R2,B,1,2026-03-05,
        2-3,R3,A,1,2026-04-09,"""
    workspace.add(returns, "returns")
    workspace.user("beta", "viewer", "BETA")
    workspace.refresh("2026-04-10 12:00")


@pytest.fixture(scope="module")
def agreed(made_once):
    return made_once("contracts", fill)


def test_the_manuals_example_of_credits(agreed):
    rows = agreed.report("contract", client_id="ACME", measure="on_time_pct")
    shown = [
        [
            words.percent(row["actual_pct"]),
            {True: "Yes", False: "No", None: ""}[row["is_met"]],
            "" if row["credit"] is None else f"{row['credit']:,}",
        ]
        for row in rows
    ]
    assert shown == [row[4:] for row in EXAMPLE] and len(shown) == 4
    assert {pick(row, "target_pct", "currency") for row in rows} == {(98, "EUR")}


def test_what_waits_too_long_has_missed_and_a_month_without_times_is_not_judged(agreed):
    *_, march, april = agreed.report("contract", measure="put_away_pct")
    assert pick(march, "actual_pct", "is_met", "credit") == (None, None, None)
    assert f"The rate is {april['actual_pct']:.1f}%" in MANUAL
    returns = agreed.report("contract", measure="returns_processed_pct")[2]
    assert pick(returns, "actual_pct", "is_met", "credit") == (50, False, None)


def test_a_file_of_returns_that_is_older_than_the_orders_gives_no_miss(run_model):
    of_acme = {"client_id": "ACME", "is_among_orders": False}
    returns = [
        {"order_id": "1", "returned_at": "2026-03-02 09:00", "processed_at": "2026-03-03 09:00"},
        {"order_id": "2", "returned_at": "2026-03-20 09:00"},
        {"order_id": "3", "returned_at": "2026-03-30 09:00"},
    ]
    (march,) = run_model(
        "mart_timed_months",
        {"target": [{"client_id": "ACME"} | RETURNS]},
        stg_returns=[of_acme | each for each in returns],
        int_client_now=[{"client_id": "ACME", "now_at": "2026-04-20 12:00"}],
        mart_client_targets=[{"client_id": "ACME"} | RETURNS],
    )
    assert pick(march, "met_count", "judged_count", "is_over") == (1, 2, False)


def test_a_contract_is_of_whole_months_and_a_viewer_gets_their_own(agreed):
    rows = agreed.report("contract", first="2026-02-20", last="2026-03-01", measure="on_time_pct")
    assert [pick(row, "client_id", "credit") for row in rows] == [
        *(("ACME", 500), ("ACME", 1000), ("BETA", None))
    ]
    assert pick(agreed.total("contract", user="beta"), "target_pct", "is_met") == (90, True)
    with refused("has no dimension carrier"):
        agreed.report("contract", carrier="DHL")


def test_a_review_opens_with_the_contract_and_takes_its_verdict_from_it(agreed, tmp_path):
    for name in ("acme.pdf", "acme.xlsx"):
        options = ("--client", "ACME", "--period", "last_quarter", "-o", tmp_path / name)
        assert agreed.run("review", *options).returncode == 0
    text = pdf_text(tmp_path / "acme.pdf")
    for expected in [
        "3 of 4 monthly targets were missed. That is net of excused misses.",
        "The credit is 1,500.00 EUR.",
        "On time February 2026 57 of 59 96.6% 98.0% Missed 500.00 EUR",
        "Put away within 24 h March 2026 90.0% No data",
        "250.00 EUR for each point or part of a point below 98.0%, up to 1,000.00 EUR a month.",
        *("January to March 2026 159", "DHL 159 48.0 h 48.0 h"),
    ]:
        assert expected in text
    assert "target of" not in text and "BETA" not in text
    title, rows = next(iter(sheets(tmp_path / "acme.xlsx").items()))
    assert title == "Contract" and sum(row[6] for row in rows[-9:] if row[6]) == 1500


def test_targets_that_differ_are_counted_and_never_averaged(agreed):
    both = QueryContext(agreed.gateway())
    assert "".join(service.sentence(both)).endswith(" 1 of 2 clients is below its own target.")
    assert "ACME, at 93.3% against 98.0%" in next(misses.below_target(both)).text
    assert [each.name for each in service.trend(both, "month").series] == ["On time"]
    by_client, by_carrier = (
        [row.get("target_pct") for row in both.fetch(scorecard.table(both, by)).rows]
        for by in ("client_id", "carrier")
    )
    assert (by_client, by_carrier) == ([98, 90], [None, None])
    card = service.rate_card(both.narrowed(client_id=["ACME"]), "on_time_pct")
    assert card.shortfall == "Below its target of 98.0%"


def test_only_the_leading_rate_has_a_target_that_nobody_set(sample_workspace):
    context = QueryContext(sample_workspace.gateway()).narrowed(client_id=["C02"])
    cards = [service.rate_card(context, rate) for rate in ("otif_pct", "in_full_pct")]
    assert ["arget" in str([card.notes, card.shortfall]) for card in cards] == [True, False]


@pytest.mark.parametrize(
    ("targets", "cause"),
    [
        ([PUT_AWAY | {"within_hours": 0}], "within hours"),
        ([{"measure": "put_away_pct", "target_pct": 90}], "needs its hours"),
        ([PUT_AWAY | {"measure": "otif_pct"}], "only a target for put-away"),
        ([PUT_AWAY | {"credit_cap": 5}], "a cap needs a credit"),
        ([PUT_AWAY, PUT_AWAY], "2 targets for all clients"),
    ],
)
def test_a_target_that_is_unclear_is_refused(workspace, targets, cause):
    with refused(cause):
        workspace.set(target=targets)


@pytest.mark.parametrize(
    ("arrived", "done", "expected"),
    [
        ("2026-03-02 08:00", "2026-03-03 08:00", 100),
        ("2026-03-02 08:00", "2026-03-03 08:01", 0),
        ("2026-03-02", "2026-03-03", 100),
        ("2026-03-02", "2026-03-04", 0),
        ("2026-03-02", "2026-03-02 17:00", 100),
        ("2026-03-02", "2026-03-03 17:00", None),
        ("2026-03-02", "2026-03-04 09:00", 0),
        ("2026-03-02 08:00", "2026-03-02", 100),
        ("2026-03-02 08:00", "2026-03-03", None),
        ("2026-03-02 08:00", "2026-03-01 08:00", None),
    ],
)
def test_a_day_without_a_time_counts_only_where_the_time_cannot_matter(
    run_model, arrived, done, expected
):
    receipt = {"client_id": "A", "arrived_at": arrived, "done_at": done, "now_at": "2026-04-01"}
    (row,) = run_model(
        "mart_timed_months",
        mart_put_aways=[receipt],
        mart_client_targets=[PUT_AWAY | {"client_id": "A"}],
    )
    assert (100 * row["met_count"] if row["judged_count"] else None) == expected


def test_a_month_is_open_while_a_receipt_can_still_be_in_time_and_missed_if_none_was(run_model):
    receipts = [
        ("2026-01-05 08:00", "2026-01-05 09:00"),
        ("2026-02-05 08:00", None),
        ("2026-03-31 20:00", None),
    ]
    rows = run_model(
        "mart_timed_months",
        mart_put_aways=[
            {"client_id": "A", "arrived_at": arrived, "done_at": done, "now_at": "2026-04-01 09:00"}
            for arrived, done in receipts
        ],
        mart_client_targets=[PUT_AWAY | {"client_id": "A"}],
    )
    assert [pick(row, "met_count", "judged_count", "is_over") for row in rows] == [
        *((1, 1, True), (0, 1, True), (0, 0, False))
    ]


def test_an_order_in_its_grace_keeps_a_month_open_and_a_finer_target_a_decimal(run_model):
    order = {"client_id": "A", "client_key": 1, "outcome": "on_time", "checked_lines": 10_000}
    orders = [
        order | {"due_month": "2026-02-01", "accurate_lines": 9996},
        order | {"due_month": "2026-03-01", "accurate_lines": 9996, "outcome": "pending"},
    ]
    rows = run_model(
        "mart_contract",
        mart_service=orders,
        int_client_now=[{"client_key": 1, "client_id": "A", "now_at": "2026-04-01"}],
        mart_client_targets=[
            {"client_id": "A", "measure": "line_accuracy_pct", "target_pct": 99.95}
        ],
        mart_miss_reasons=[],
    )
    assert [pick(row, "shown_pct", "is_met") for row in rows] == [(99.96, True), (99.96, None)]


def replayed(target, met, judged, is_over):
    """A month's rate, whether it is met, and its credit."""
    if not judged:
        return None, None, None
    if not is_over:
        return approx(100 * met / judged), None, None
    shown = (Decimal(100 * met) / judged).quantize(Decimal("0.1"), ROUND_HALF_UP)
    points = max(ceil(Decimal(str(target["target_pct"])) - shown), 0)
    credit = min(points * Decimal(str(target["credit_per_point"])), target.get("credit_cap", 10**9))
    return approx(100 * met / judged), points == 0, credit


def drawn_order(chance, number):
    """An order of one line as a row, and what it adds to each measure as met and judged."""
    due = date(2026, 1, 1) + timedelta(chance.randrange(98))
    is_late, short, is_accurate = chance.random() < 0.1, chance.choice([0] * 9 + [3]), number % 13
    is_excused = chance.random() < 0.3
    row = [number, f"C{number % 8}", "V", due, due + timedelta(is_late), 10, 10 - short]
    row += ["yes" if is_accurate else "no", "Hold" if is_excused else None]
    kept = {
        "on_time_pct": (not is_late, 1),
        "in_full_pct": (not short, 1),
        "otif_pct": (not (is_late or short), 1),
        "unit_fill_pct": (10 - short, 10),
    }
    counts = {name: pair for name, pair in kept.items() if pair[0] == pair[1] or not is_excused}
    return row, due, counts | {"line_accuracy_pct": (bool(is_accurate), 1)}


def test_every_measure_and_credit_agrees_with_a_plain_replay(workspace):
    chance, now = random.Random(11), at("2026-04-10 12:00")
    measures = ["on_time_pct", "in_full_pct", "otif_pct", "unit_fill_pct", "line_accuracy_pct"]
    targets = {}
    for client in (None, "C0", "C1", "C2"):
        for given in [*({"measure": name} for name in measures), PUT_AWAY, RETURNS]:
            targets[client, given["measure"]] = {
                **given,
                **({"client_id": client} if client else {}),
                "target_pct": chance.choice([80, 90, 92.5, 97.3, 100]),
                "credit_per_point": chance.choice([10, 33.33]),
                **({"credit_cap": 100} if chance.random() < 0.5 else {}),
            }
    sums, orders, timed = defaultdict(list), [], {"put_away_pct": [], "returns_processed_pct": []}
    for number in range(1600):
        row, due, counts = drawn_order(chance, number)
        orders.append(row)
        for rows in timed.values():
            arrived = datetime(due.year, due.month, due.day, 9, 30)
            done = arrived + timedelta(hours=chance.randrange(60))
            done = done if done <= now and chance.random() < 0.9 else None
            rows.append((number, row[1], arrived, done))
        for measure, pair in counts.items():
            sums[row[1], due.replace(day=1), measure].append(pair)
    latest_return = {}
    for _, client, arrived, done in timed["returns_processed_pct"]:
        latest_return[client] = max(done or arrived, latest_return.get(client, arrived))
    for measure, rows in timed.items():
        for _, client, arrived, done in rows:
            limit = arrived + timedelta(hours=targets[None, measure]["within_hours"])
            if done or (now if measure == "put_away_pct" else latest_return[client]) > limit:
                is_met = bool(done) and done <= limit
                sums[client, arrived.date().replace(day=1), measure].append((is_met, 1))
    workspace.set(target=list(targets.values()), reason=EXCUSES)
    header = "order_id,client_id,variant_id,promised_date,ship_date,units_ordered,units_picked"
    workspace.add(lines(f"{header},is_accurate,miss_reason", orders))
    receipts, returns = timed.values()
    workspace.add(lines("order_id,client_id,delivered_date,put_away_at", receipts), "inbound")
    workspace.add(lines("order_id,client_id,return_date,processed_at", returns), "returns")
    workspace.refresh(str(now))

    expected = {
        (client, month, measure): replayed(
            targets.get((client, measure), targets[None, measure]),
            *map(sum, zip(*pairs, strict=True)),
            month.month < now.month,
        )
        for (client, month, measure), pairs in sums.items()
    }
    found = {
        pick(row, "client_id", "month", "measure"): pick(row, "actual_pct", "is_met", "credit")
        for row in workspace.report("contract")
    }
    assert found == expected and len(found) == 8 * 4 * 7
    assert {is_met for _, is_met, _ in found.values()} == {True, False, None}


def test_a_contracts_rates_are_the_net_rates_of_the_pages(sample_workspace):
    months = {
        row["period"]: row for row in sample_workspace.report("otif", "month", client_id="C01")
    }
    for measure in ("otif_pct", "on_time_pct"):
        rows = sample_workspace.report("contract", client_id="C01", measure=measure)
        assert len(rows) > 6
        for row in rows:
            assert row["actual_pct"] == approx(months[row["month"]][f"net_{measure}"])


def test_a_target_with_two_decimals_is_compared_and_written_with_two():
    assert targets.against(99.94, 99.95) == "0.01 points below the target of 99.95%"
    assert targets.against(94.96, 95) == "at the target of 95.0%"
