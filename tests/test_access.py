"""Walks every report, model, page, review, digest, feed and tool as a limited viewer."""

import shutil
from datetime import date, timedelta
from itertools import product
from urllib.parse import urlencode

import duckdb
import pytest

from analysis import digest_content, findings
from analysis.query_context import QueryContext
from etl import sample
from etl.store.records import Summed
from sending import layouts
from tests.documents import all_in_workbook, pdf_text
from tests.other_tools import assistant
from tests.other_tools.feed_client import get
from tests.pages.running import PATHS, App
from tests.server import running
from tests.workspaces import as_dicts, lines, odd_stock, rounded
from ui.core.user import User
from ui.widgets import downloads
from warehouse import filter_values, reports, selection, sql_files
from warehouse.catalogue.datasets import DATASETS
from warehouse.selection import Selection
from workspace import accounts, tokens
from workspace.directions import Direction
from workspace.errors import Refused

TODAY = date(2026, 3, 20)
SECRET, AMOUNT = "zzsecret", "987654"
INBOUND, AMOUNTS = "inbound ", ("order_value", "ORDER_VALUE", "line_value", "revenue")
OF_PARTNERS = ("partners", "partner_orders", "partner_differences")
OF_FINES = {"fines", "fine_totals", "fines_at_stake", "fines_today"}
KEPT_AS_THEY_ARE = ("state", "granularity", "order_status", "stock_status")


def routed(client, mark, company):
    """Orders with two more columns, each of which has a value on which all orders are late."""
    rows = [
        (
            f"{mark}r{n}",
            company,
            client,
            "2026-03-02",
            "2026-03-03" if n < 80 else "2026-03-02",
            mark + ("hill" if n < 40 else "coast"),
            f"{SECRET}{40 <= n < 80}",
        )
        for n in range(200)
    ]
    return lines("order_id,company_id,client_id,promised_date,ship_date,route,dock", rows)


def freight_of(path):
    return {"Freight": Summed()} if path.stem == "orders" else {}


def add_other_client(workspace, files, company):
    """The same files again, with every text marked and every amount recognisable."""
    for path in files:
        rows = duckdb.read_csv(str(path), all_varchar=True)
        changed = {"company_id": f"'{company}'"} if "order_id" in rows.columns else {}
        for name in rows.columns:
            kind = "MONEY" if name == "Freight" else DATASETS[path.stem].fields[name].kind.name
            marked = (
                f"'{SECRET}' || {name}" if kind == "TEXT" and name not in KEPT_AS_THEY_ARE else name
            )
            changed[name] = AMOUNT if kind == "MONEY" else marked
        if path.stem != "discount_rules":
            other = path.with_name(f"{SECRET}-{company}-{path.name}")
            table = rows.project(", ".join(f"{value} as {name}" for name, value in changed.items()))
            table.query("other", f"copy other to '{other}'")
            workspace.add(other, path.stem, summed=freight_of(path))
    workspace.add(routed(SECRET, SECRET, company), kept={"route": ""})
    workspace.add(
        f"order_id,company_id,event_ts,state\n{SECRET},{company},2026-03-01,{SECRET} without "
        "a client"
    )
    workspace.refresh(str(TODAY))
    if company != "default":
        assert workspace.run("purchase", "place", "--supplier", f"{SECRET}Oakline").returncode == 0


def walk(workspace, user="client"):
    gateway, seen = workspace.gateway(user), {}
    period = Selection(date(2026, 1, 1), TODAY)
    for name, report in reports.REPORTS.items():
        # The last is one of the user's own columns, where the report has any.
        known = report.groupings(gateway.facing(report.direction).dimensions)
        for by in [[]] if report.is_list or name == "hotspots" else [[], known[:1], known[-1:]]:
            seen[name, *by] = as_dicts(selection.run(gateway, name, period, by))
        if report.is_about_orders and not report.direction:
            rows = selection.run(gateway.facing(Direction.INBOUND), name, period)
            seen[INBOUND + name,] = as_dicts(rows)
    for name in sql_files.exported_models():
        seen[name] = as_dicts(gateway.model(name))
        seen[INBOUND + name,] = as_dicts(gateway.facing(Direction.INBOUND).model(name))
    seen["findings"] = [
        {"text": each.text, "link": str(each.link)}
        for each in findings.ranked(QueryContext(gateway, period))
    ]
    seen["digest"] = [
        {"text": layouts.as_text(digest_content.of(gateway, "d", "https://a.example"))}
    ]
    return seen


def all_models_and_filters(gateway):
    tables = [
        f"{name}: {gateway.query(f'from {name}').project('columns(*)::varchar').fetchall()}"
        for name, model in sql_files.models().items()
        if not model.is_view or model.layer in ("marts", "exports")
    ]
    return tables + [f"{name}: {filter_values.of(gateway, name)}" for name in gateway.dimensions]


def without_internal_columns(seen):
    internal = ("client_tier", "client_segment", "SOURCE_SYSTEM")
    return {
        key: [{name: row[name] for name in row if name not in internal} for row in rows]
        for key, rows in seen.items()
        # These have what was paid for inbound orders.
        if not (key[0].startswith("inbound") and {*AMOUNTS} & {*(rows[0] if rows else ())})
    }


@pytest.fixture(scope="module")
def original(new_workspace):
    workspace = new_workspace(partition_orders=2000)
    written = sample.write(workspace.folder, 3000, today=TODAY)
    for path in written:
        # A file's name may name other clients, even if its rows are the viewer's own.
        workspace.add(
            path.read_bytes(), path.stem, name=f"{SECRET}-{path.name}", summed=freight_of(path)
        )
    for text in odd_stock("C01"):
        workspace.add(text, name=f"{SECRET}.csv")
    # What the host thinks of the client itself is as secret as another client's rows.
    workspace.add(f"client_id,client_tier,client_segment\nC01,{SECRET} tier,{SECRET} segment")
    workspace.add(f"""
        order_id,client_id,variant_id,promised_date,ship_date
        fitted,C01,shelf,{TODAY},{TODAY}
        fitted,C01,fitting,{TODAY - timedelta(1)},""")
    # So is what it paid its suppliers.
    workspace.add(
        "order_id,client_id,supplier_id,variant_id,units_ordered,unit_cost,promised_delivery_date"
        f"\nbought,C01,Oakline,shelf,1,{AMOUNT},{TODAY}",
        "inbound",
    )
    # And what it pays its partners.
    workspace.add(f"vendor,cost_date,amount\nLong Miles,{TODAY},{AMOUNT}", "partner_costs")
    workspace.add(routed("C01", "", "default"), kept={"route": ""})
    workspace.add(f"order_id,client_id,order_date\nno promise,C01,{TODAY - timedelta(9)}")
    credit = {"measure": "put_away_pct", "target_pct": 99, "within_hours": 4}
    of_other = {"client_id": f"{SECRET}C01", "credit_per_point": int(AMOUNT)}
    workspace.set(sla=[{"ship_within_days": 1}], target=[credit, credit | of_other])
    # And what it is fined.
    workspace.set(terms=[{"fine_per_order": float(AMOUNT)}])
    workspace.add(f"order_id,amount,charge_reason\nfitted,{AMOUNT},{SECRET}")
    workspace.set(shared_columns=["route", "freight"])
    # Every manual event takes an hour, so a step's cost is a multiple of the amount.
    workspace.set(hourly_cost=int(AMOUNT), minutes_by_hand={"*": 60})
    workspace.user("client", "viewer", "C01")
    workspace.refresh(str(TODAY))
    assert workspace.run("purchase", "place", "--supplier", "Oakline").returncode == 0
    noted = ["--text", SECRET, "--snooze-until", "2099-01-01", "--reason", "Other"]
    workspace.user(SECRET, "manager")
    assert workspace.run("note", "r50", "fitted", "--owner", SECRET, *noted).returncode == 0
    return workspace, written


@pytest.fixture
def files(workspace, original):
    """Fills the test's workspace with a small sample, and gives the files of it."""
    source, written = original
    shutil.copytree(source.folder, workspace.folder, dirs_exist_ok=True)
    return [workspace.folder / path.name for path in written]


@pytest.mark.slow
def test_a_limited_viewer_sees_nothing_of_another_client(workspace, files):
    alone = rounded(walk(workspace))
    cards = {path: App(workspace, "client", path).cards for path in PATHS}
    assert {row["client_id"] for row in alone["orders_enriched"]} == {"C01"}
    assert all(alone[name] for name in sql_files.exported_models())
    # One client's few hundred orders cannot show a slowdown.
    empty = {key[0] for key, rows in alone.items() if not (rows or key[0].startswith(INBOUND))}
    assert empty <= {"slowdowns", "notes", "snoozed", *OF_PARTNERS, *OF_FINES}
    assert empty >= {*OF_PARTNERS, *OF_FINES}
    assert all(alone[INBOUND + name,] for name in ("otif", "orders", "today", "orders_enriched"))
    assert {row["cost_by_hand"] or row["hours_by_hand"] for row in alone["automation",]} == {None}
    assert "Other" in str(alone["reasons",]) and "fitted" in str(alone["today",])

    add_other_client(workspace, files, "own company")
    assert rounded(walk(workspace)) == alone
    assert {path: App(workspace, "client", path).cards for path in PATHS} == cards

    # A column that is not shared tells nothing, even of the client's own orders.
    workspace.add(routed("C01", "", "default"), kept={"route": "", "dock": ""})
    add_other_client(workspace, files, "default")
    assert "hill" in str(alone["hotspots",]) and "hill" in str(alone["findings"])
    gateway = workspace.gateway("client")
    shown = [str(walk(workspace)), str(gateway.check_results)]
    shown += all_models_and_filters(gateway)
    shown += all_models_and_filters(gateway.facing(Direction.INBOUND))
    for path in ("service-level", "cycle-time", "today"):
        tabs = App(workspace, "client", path, direction="inbound").each_tab()
        shown += [app.everything for app in tabs]
    shown.append(App(workspace, "client", "order", order="bought", direction="inbound").everything)
    assert "Oakline" in shown[-1]
    shown += [app.everything for path in PATHS for app in App(workspace, "client", path).each_tab()]
    for suffix, read in [(".pdf", pdf_text), (".xlsx", all_in_workbook)]:
        path = workspace.folder / f"review{suffix}"
        workspace.run("review", "--client", "C01", "--month", "2026-03", "-o", path)
        shown.append(read(path))
        assert "hill" in shown[-1]
    shown.append(App(workspace, "client", "order", order="r50").everything)
    shown.append(App(workspace, "client", "order", order="secret").everything)
    assert not [
        text[:80]
        for text in shown
        if SECRET in text.lower() or f"{AMOUNT}.0" in text or "Brightwell" in text
    ]
    workspace.user("everyone")
    assert SECRET in App(workspace, "everyone", "service-level").everything


def walk_other_tools(workspace, address, user):
    """Returns all that the DuckDB file, the feeds and the assistant's tools give a user."""
    token = tokens.add(workspace.home, user, "walk")
    path = workspace.folder / f"{user}.duckdb"
    assert workspace.run("export", "--all", "--user", user, "-o", path).returncode == 0
    with duckdb.connect(path, read_only=True) as file:
        tables = file.sql("select schema_name || '.' || table_name from duckdb_tables()").fetchall()
        seen = {("file", name): str(as_dicts(file.sql(f"from {name}"))) for (name,) in tables}
    with assistant.through_the_command(workspace, "--user", user) as client:
        listed = client.ask("list_reports")
        for report in listed["reports"]:
            name = report["name"]
            for options in [{}, {"direction": "inbound"}][: 1 + ("direction" in report["takes"])]:
                feed = get(f"{address}/api/report/{name}.csv?{urlencode(options)}", token)
                answer = client.ask("report", name=name, limit=40, **options)
                assert len(feed.rows) == len(answer["rows"]) + answer["rows_left_out"]
                seen["feed", name, *options], seen["tool", name, *options] = feed.text, str(answer)
        seen["tool", "list"], seen["tool", "findings"] = str(listed), str(client.ask("findings"))
        for number, direction in product(["r50", "fitted", "bought", "secret"], Direction):
            answer = client.call("order", order_id=number, direction=direction)
            seen["tool", number, direction] = str(answer)
    return seen


@pytest.mark.slow
def test_other_tools_show_a_limited_viewer_nothing_of_another_client(workspace, files):
    add_other_client(workspace, files, "default")
    workspace.user("everyone")
    with running(workspace) as (_, address):
        limited = walk_other_tools(workspace, address, "client")
        whole = walk_other_tools(workspace, address, "everyone")

    def with_secrets(seen):
        marks = (SECRET, f"{AMOUNT}.0", "brightwell")
        return [key for key, text in seen.items() if any(mark in text.lower() for mark in marks)]

    assert with_secrets(limited) == []
    assert {key[0] for key in with_secrets(whole)} == {"file", "feed", "tool"}
    assert {key[1] for key in limited if key[0] == "feed"} == set(reports.REPORTS)
    own = [("file", "main.orders_enriched"), ("feed", "orders"), ("tool", "fitted", "outbound")]
    assert all("fitted" in limited[key] and "C01" in limited[key] for key in own)


@pytest.mark.slow
def test_a_limited_viewer_sees_all_of_their_own(workspace, files):
    workspace.home.state.execute("delete from annotations")
    workspace.user("each", "viewer", *(f"C0{n}" for n in range(1, 9)))
    # Fines would add a column and a finding that are not theirs to see.
    workspace.set(terms=[])
    workspace.refresh(str(TODAY))
    limited, whole = rounded(walk(workspace, "each")), rounded(walk(workspace, None))
    whole |= {key: [] for key in whole if key[0] in OF_FINES}
    # It has the checks' warnings only for those who may see them.
    del limited["digest"], whole["digest"]
    # Its hours and costs, and so its order, are only for those who see all clients.
    for seen in (limited, whole):
        for key in [key for key in seen if key[0] == "automation"]:
            seen[key] = [{"times": sorted(row["manual_events"] for row in seen[key])}]
    for key in [key for key in whole if key[0] in OF_PARTNERS]:
        assert whole.pop(key) and not limited.pop(key)
    whole["findings"] = [each for each in whole["findings"] if " through Deal" not in each["text"]]
    assert without_internal_columns(limited) == without_internal_columns(whole)


def test_a_limited_viewer_gets_no_tier_segment_or_name_of_a_file(workspace):
    workspace.add(routed("A", "a", "default"), name=f"{SECRET} orders.csv")
    # All of B's orders are on time, so a search for hot spots would find A's tier.
    on_time = [(f"b{n}", "B", "2026-03-02", "2026-03-02") for n in range(200)]
    workspace.add(lines("order_id,client_id,promised_date,ship_date", on_time))
    workspace.add("order_id,event_ts,state\nar1,2026-03-02,Packed", name=f"{SECRET} history.csv")
    workspace.add(f"""
        client_id,client_tier,client_segment
        A,{SECRET} gold,{SECRET} retail
        B,{SECRET} lead,{SECRET} pharma""")
    workspace.user("client", "viewer", "A", "B")
    workspace.refresh()
    assert workspace.model("item_dates_stage")[0]["SOURCE_SYSTEM"] == f"{SECRET} history.csv"
    assert workspace.report("orders", client_id="A")[0]["client_tier"] == f"{SECRET} gold"

    shown = all_models_and_filters(workspace.gateway("client"))
    shown += [str(workspace.report(name, user="client")) for name in ("orders", "hotspots")]
    app = App(
        workspace, "client", "service-level", client_tier="x", by="client_segment", tab="orders"
    )
    assert "not one of your filters" in app.text
    assert [text[:80] for text in [*shown, app.everything] if SECRET in text] == []
    for option in ("--by=client_tier", f"--where=client_segment={SECRET} retail"):
        assert "has no dimension" in workspace.run("report", "otif", option, "--user=client").stderr


def test_a_download_checks_the_user_again_when_it_is_clicked(workspace):
    workspace.add("order_id,client_id\nof A,A\nof B,B")
    workspace.refresh()
    user = User(workspace.home, workspace.user("user"))
    source = downloads.as_it_is(QueryContext(workspace.gateway("user")).query("orders").run)
    assert b"of B" in downloads.exported(user, source, ".csv")
    accounts.set_access(workspace.home, "user", accounts.Role.VIEWER, ["A"])
    assert b"of B" not in downloads.exported(user, source, ".csv")
    accounts.remove(workspace.home, "user")
    with pytest.raises(Refused):
        downloads.exported(user, source, ".csv")
