"""Feeds, read from a real server."""

from base64 import b64encode

import pandas as pd
import pytest

from tests.other_tools.conftest import fill
from tests.other_tools.feed_client import get
from tests.server import running
from tests.workspaces import lines, pick
from workspace import accounts, tokens

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def served(new_workspace):
    workspace = new_workspace()
    fill(workspace)
    with running(workspace) as (_, address):
        yield workspace, f"{address}/api/report"


@pytest.fixture
def token_of(served, request):
    """Makes a token for a user."""
    return lambda user: tokens.add(served[0].home, user, f"test {id(request)}")


def test_a_feed_gives_what_the_command_gives_that_user(served, token_of):
    workspace, feeds = served
    asked = f"{feeds}/otif.csv?from=2026-03-01&to=2026-03-31&by=carrier"
    rows = get(asked, token_of("client")).rows
    assert [pick(row, "carrier", "orders", "on_time_pct") for row in rows] == [
        ("'=UPS", "1", "0.00"),
        ("DHL", "1", "100.00"),
    ]
    options = ["--from=2026-03-01", "--to=2026-03-31", "--by=carrier", "--user=client"]
    workspace.run("report", "otif", *options, "-o", workspace.folder / "otif.csv")
    assert get(asked, token_of("admin")).rows[1]["orders"] == "2"
    written = (workspace.folder / "otif.csv").read_text(encoding="utf-8-sig")
    assert get(asked, tokens.add(workspace.home, "client", "again")).text == written


def test_filters_periods_and_directions(served, token_of):
    _, feeds = served
    token = token_of("admin")

    def orders(options):
        return sorted(row["order_id"] for row in get(f"{feeds}/orders.csv?{options}", token).rows)

    assert orders("") == ["a1", "a2", "a3", "b1"]
    assert orders("period=last_month") == ["a3"]
    assert orders("route=hill&client_id=A") == ["a1", "a3"]
    assert orders("carrier=%3DUPS&carrier=DHL&from=2026-03-03") == ["b1"]
    assert orders("direction=inbound") == ["p1"]


def test_pandas_reads_a_feed_as_the_manual_says(served, token_of):
    headers = {"Authorization": f"Bearer {token_of('admin')}"}
    rates = pd.read_csv(f"{served[1]}/otif.csv?by=client_id", storage_options=headers)
    assert dict(zip(rates.client_id, rates.on_time_pct, strict=True)) == {"A": 66.67, "B": 100}


def test_excel_is_asked_for_a_password_and_sends_the_token_as_that(served, token_of):
    feed = f"{served[1]}/otif.csv"
    assert get(feed).headers["WWW-Authenticate"].startswith("Basic ")
    basic = b64encode(f"any:name:{token_of('client')}".encode()).decode()
    answer = get(feed, Authorization=f"Basic {basic}")
    assert answer.rows[0]["orders"] == "3"
    assert answer.headers["Cache-Control"] == "no-store"


def test_nothing_is_answered_without_a_token(served, token_of):
    _, feeds = served
    token = token_of("admin")
    password = b64encode(b"admin:a long password").decode()
    answers = [
        get(f"{feeds}/otif.csv"),
        get(f"{feeds}/no_such_report.csv"),
        get(f"{feeds}/otif.csv?token={token}"),
        get(f"{feeds}/otif.csv", token[:-1]),
        get(f"{feeds}/otif.csv", Authorization=f"Basic {password}"),
        get(f"{feeds}/otif.csv", Authorization="Basic é"),
    ]
    assert {answer.status for answer in answers} == {401}
    assert get(f"{feeds}/otif.csv", token, Host="other.example").status == 403


@pytest.mark.parametrize(
    ("asked", "status", "said"),
    [
        ("otiff.csv", 404, "There is no report otiff"),
        ("otif.csv?carier=DHL", 400, "has no dimension carier"),
        ("otif", 404, "is like /api/report/otif.csv"),
        ("otif.csv?carrier=dhl", 400, "Write it as DHL"),
        ("otif.csv?route=hill", 400, "has no dimension route"),
        ("otif.csv?by=client_tier", 400, "has no dimension client_tier"),
        ("otif.csv?from=1.3.2026", 400, "is not a day"),
        ("otif.csv?period=last_mnth", 400, "There is no period last_mnth"),
        ("otif.csv?period=30&to=2026-03-01", 400, "either a period"),
        ("otif.csv?to=2026-03-01&to=2026-04-01", 400, "only once"),
        ("today.csv?period=30", 400, "takes no period"),
    ],
)
def test_a_mistake_in_the_address_is_refused(served, asked, status, said):
    workspace, feeds = served
    token = tokens.add(workspace.home, "client", "mistaken")
    answer = get(f"{feeds}/{asked}", token)
    tokens.remove(workspace.home, "client", "mistaken")
    assert (answer.status, said in answer.text) == (status, True), answer.text


def test_a_token_follows_its_account_and_ends_with_it(served):
    workspace, feeds = served
    workspace.user("leaver", "manager")
    token = workspace.run("token", "add", "excel", "--user", "leaver").stdout.splitlines()[-1]
    accounts.end_sessions(workspace.home, "leaver")
    assert get(f"{feeds}/otif.csv", token).rows[0]["orders"] == "4"
    accounts.set_access(workspace.home, "leaver", accounts.Role.VIEWER, ["B"])
    assert get(f"{feeds}/otif.csv", token).rows[0]["orders"] == "1"
    accounts.remove(workspace.home, "leaver")
    workspace.user("leaver", "manager")
    assert get(f"{feeds}/otif.csv", token).status == 401


def test_too_many_rows_are_refused_and_not_cut_short(workspace):
    days = ("2026-03-02", "2026-02-02")
    rows = [(n, days[n < 10], days[n < 10]) for n in range(250_001)]
    workspace.add(lines("order_id,promised_date,ship_date", rows))
    workspace.refresh()
    workspace.user("user")
    token = tokens.add(workspace.home, "user", "excel")
    with running(workspace) as (_, address):
        answer = get(f"{address}/api/report/orders.csv", token)
        assert (answer.status, "That is 250,001 rows" in answer.text) == (400, True)
        assert len(get(f"{address}/api/report/orders.csv?to=2026-02-28", token).rows) == 10
