"""Tokens, the addresses of feeds, and the limit on a request's time."""

from datetime import date
from urllib.parse import parse_qs, urlsplit

import pytest

from analysis import directions, feed_urls, report_requests
from analysis.query_context import QueryContext
from tests.pages.running import App
from tests.workspaces import as_dicts, refused
from warehouse import reports, sql
from warehouse.selection import Selection
from workspace import accounts, tokens
from workspace.directions import Direction


def test_a_token_is_printed_once_and_stored_as_a_hash(workspace):
    workspace.user("ops")
    token = workspace.run("token", "add", "Power BI", "--user", "OPS").stdout.splitlines()[-1]
    assert len(bytes.fromhex(token)) * 8 == 256
    assert tokens.account_of(workspace.home, token).name == "ops"
    stored = [path.read_bytes() for path in workspace.home.root.rglob("*") if path.is_file()]
    assert not any(token.encode() in content for content in stored)
    assert [(row["name"], row["user"]) for row in workspace.printed("token", "list")] == [
        ("Power BI", "ops")
    ]
    assert "already has" in workspace.run("token", "add", "Power BI", "--user", "ops").stderr
    assert "no user" in workspace.run("token", "add", "excel", "--user", "nobody").stderr


def test_a_name_that_two_users_have_is_removed_only_from_the_one_who_is_named(workspace):
    made = {name: tokens.add(workspace.home, workspace.user(name).name, "excel") for name in "ab"}
    assert "a and b each have" in workspace.run("token", "remove", "excel").stderr
    assert workspace.run("token", "remove", "excel", "--user", "a").returncode == 0
    assert tokens.account_of(workspace.home, made["a"]) is None
    assert tokens.account_of(workspace.home, made["b"]).name == "b"
    assert workspace.run("token", "remove", "excel").returncode == 0
    assert "no token" in workspace.run("token", "remove", "excel").stderr


def test_a_user_makes_and_removes_a_token_in_the_app(two_clients):
    app = App(two_clients, "client", "service-level")
    app.widget("text_input", "What it is for").set_value("Excel")
    app.widget("button", "Make a token").click()
    app.run()
    token = app.test.sidebar.code[0].value
    assert tokens.account_of(two_clients.home, token).name == "client"
    app.widget("button", "Remove").click()
    app.run()
    assert accounts.get(two_clients.home, "client").tokens == {}
    assert token not in app.everything


@pytest.mark.parametrize(
    ("selection", "direction", "orders"),
    [
        (Selection(), "outbound", ["a1", "a2", "a3", "b1"]),
        (Selection().in_period("last_month", date(2026, 3, 4)), "outbound", ["a3"]),
        (Selection(date(2026, 3, 1), date(2026, 3, 2), {"carrier": ["=UPS"]}), "outbound", ["a2"]),
        (Selection(where={"route": ["hill"], "client_id": ["B", "C & D"]}), "outbound", ["b1"]),
        (Selection(), "inbound", ["p1"]),
    ],
)
def test_a_tables_address_gives_its_rows(two_clients, selection, direction, orders):
    gateway = two_clients.gateway()
    context = QueryContext(gateway.facing(Direction(direction)), selection)
    address = urlsplit(feed_urls.of(context.query("orders")))
    assert address.path == "/api/report/orders.csv"
    options = feed_urls.options_in("orders", parse_qs(address.query))
    rows = report_requests.for_report(gateway, "orders", options).query("orders").run(gateway)
    assert sorted(row["order_id"] for row in as_dicts(rows)) == orders


@pytest.mark.slow
def test_every_filter_of_every_report_can_be_checked_for_misspellings(sample_workspace):
    gateway = sample_workspace.gateway()
    for name, report in reports.REPORTS.items():
        for column in report.own_columns:
            options = report_requests.Options(where={column: ["no such value"]})
            context = report_requests.for_report(gateway, name, options)
            said = report_requests.absent_values(context, report)
            # There are too many of these to know them all.
            assert said or column in ("order_id", "code"), (name, column)
    by_name = [directions.clients(QueryContext(gateway))["C01"]]
    options = report_requests.Options(where={"organization_id": by_name})
    with refused("Write it as C01"):
        context = report_requests.for_report(gateway, "stock", options)
        report_requests.absent_values(context, reports.get("stock"))


def test_a_step_may_be_spelled_in_any_way_and_a_reports_own_state_may_not(sample_workspace):
    def absent(name, where):
        options = report_requests.Options(where=where)
        context = report_requests.for_report(sample_workspace.gateway(), name, options)
        return report_requests.absent_values(context, reports.get(name))

    assert absent("otif", {"passes_through": ["p i c k e d"]}) == []
    assert absent("return_list", {"variant_id": ["unknown"]}) == []
    assert "has the passes_through Lost." in absent("otif", {"passes_through": ["Lost"]})[0]
    with refused("There is no state pICKED"):
        absent("steps", {"report.state": ["pICKED"]})


def test_the_feed_of_a_contract_moves_on_with_its_period(two_clients):
    two_clients.set(target=[{"measure": "on_time_pct", "target_pct": 95}])
    two_clients.refresh()
    app = App(two_clients, "client", "service-level", period="last_month", tab="review")
    feeds = [each.value for each in app.test.code]
    assert "/api/report/contract.csv?period=last_month" in feeds


def test_a_query_is_stopped_when_its_time_is_up():
    endless = "select max(hash(range)) from range(1e15::bigint)"
    with sql.connect() as connection, refused("takes more than"), sql.time_limit(connection, 0.01):
        connection.execute(endless).fetchall()
