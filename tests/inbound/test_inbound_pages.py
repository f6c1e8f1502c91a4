"""The pages of outbound orders show inbound ones too, in their own words and apart."""

import re
from datetime import date, timedelta
from io import BytesIO

import openpyxl
import pytest

from analysis import digest_content, directions, findings, staleness, terms
from analysis.findings import inbound
from analysis.query_context import QueryContext
from analysis.sheets import Sheet
from etl import sample
from etl.problems import Problem
from etl.store import saved_sources
from etl.store.records import ImportConfig
from tests.inbound.test_inbound_reports import fill as fill_both
from tests.pages.running import App
from tests.workspaces import lines, pick
from ui.core.user import User
from ui.editors import contract
from ui.widgets import downloads
from workspace import accounts
from workspace.directions import Direction

INBOUND = {"direction": "inbound"}
TERMS = [
    {"direction": "inbound", "grace_days": 0},
    {"direction": "inbound", "supplier_id": "Nuts Ltd", "grace_days": 1},
]


def fill(workspace):
    workspace.add("order_id,client_id,carrier,promised_date\n9,C,Bluelane,2026-03-09")
    workspace.user("admin", "admin")
    workspace.user("sender", "viewer", "C")
    workspace.set(terms=TERMS[::-1])
    fill_both(workspace)


@pytest.fixture(scope="module")
def both(made_once):
    return made_once("pages_of_both_directions", fill)


@pytest.fixture(scope="module")
def only_inbound(new_workspace):
    """Twenty orders each: Slow takes 15 days, five too many, and Fast its 10. One is overdue."""
    workspace, first = new_workspace(), date(2026, 3, 1)
    rows = [
        (f"{name}{n}", name, *(first + timedelta(n + later) for later in (0, 10, days)))
        for name, days in [("Slow", 15), ("Fast", 10)]
        for n in range(20)
    ]
    header = "order_id,supplier_id,order_date,promised_delivery_date,delivered_date"
    workspace.add(lines(header, [*rows, ("open", "Fast", first, first, None)]), "inbound")
    workspace.add("variant_id,supplier_id,lead_time_days\na,Slow,10\nb,Fast,10")
    workspace.user("admin", "admin")
    workspace.refresh()
    return workspace


def switches(app):
    return [each for each in app.test.get("button_group") if each.label == "Direction"]


def links(app):
    return {each.proto.label: each.proto.query_string for each in app.test.get("page_link")}


def test_service_level_opens_on_the_worst_supplier_and_takes_its_direction_along(both):
    app = App(both, "admin", "service-level", **INBOUND)
    shown = ("supplier_id", "orders", "otif_pct", "median_lead_days", "quoted_lead_days")
    assert [pick(row, *shown) for row in app.table()] == [
        ("Nuts Ltd", 2, 0, 5, 3),
        # Its third order is due after inbound's Now.
        ("Bolt & Co", 2, 50, 11, 9),
    ]
    assert "Inbound data as of **21 Apr 2026" in app.text
    assert app.test.sidebar.multiselect[0].label == "Supplier"
    with_it = {title for title, query in links(app).items() if "direction=inbound" in query}
    assert with_it == {"Today", "Service level", "Cycle time"}


def test_today_lists_what_is_still_to_come_and_from_whom(both):
    (row,) = App(both, "admin", "today", **INBOUND).table()
    assert pick(row, "order_id", "supplier_id", "units_to_come") == ("5", "Nuts Ltd", 10)


def test_cycle_time_has_the_lead_time_and_the_time_from_dock_to_stock(both):
    app = App(both, "admin", "cycle-time", tab="receiving", **INBOUND)
    # Of 5, 10, 12 and 20 days and 8 hours; and of 1, 4 and 10 hours.
    assert pick(app.cards, "Lead time, median", "Dock to stock") == ("11.3 days", "4.0 h")
    assert [row["order_id"] for row in app.table()] == ["4", "3", "1", "2"]


def test_a_filter_of_the_other_direction_is_set_aside_and_named(both):
    app = App(both, "admin", "today", carrier="Bluelane", **INBOUND)
    assert "No inbound order has a value for Carrier" in app.text
    assert app.cards["Overdue"] == "1"


def test_a_user_without_inbound_orders_sees_no_trace_of_them(both):
    app = App(both, "sender", "today")
    assert not switches(app)
    assert "inbound" not in app.everything.lower()


def test_a_note_goes_to_the_order_that_is_shown(copy_of):
    workspace = copy_of("pages_of_both_directions", fill)
    app = App(workspace, "admin", "order", order="2", **INBOUND)
    assert "Inbound order 2 was **late** by 1 day" in app.text
    app.widget("text_input", "Note").set_value("Call")
    app.widget("button", "Save").click()
    app.run()
    assert workspace.report("notes") == []
    assert workspace.total("notes", **INBOUND)["noted_value"] == "Call"


def test_an_export_on_a_new_gateway_has_the_direction_of_its_page(both):
    context = QueryContext(both.gateway()).facing(Direction.INBOUND)
    user = User(both.home, accounts.get(both.home, "admin"))
    written = downloads.exported(user, Sheet("Orders", context.query("orders")).write, ".xlsx")
    cells = str(list(openpyxl.load_workbook(BytesIO(written)).active.values))
    assert "Inbound" in cells and "Nuts Ltd" in cells and "Bluelane" not in cells


def test_terms_that_differ_by_supplier_name_the_supplier(both):
    (remark,) = terms.remarks(QueryContext(both.gateway()).facing(Direction.INBOUND))
    assert remark == (
        "Terms differ by supplier. For Nuts Ltd: received by the latest promise, with 1 day of "
        "grace. For Bolt & Co: received by the latest promise."
    )


def test_the_suppliers_terms_are_edited_apart_from_the_clients_contracts(both):
    app = App(both, "admin", "settings", tab="terms")
    assert "Nuts Ltd" not in str(app.table(1))
    app.widget("selectbox", "For").select(contract.SUPPLIERS)
    assert [row["grace_days"] for row in app.run().table(1)] == [1, 0]


def test_inbound_orders_to_chase_are_a_finding_but_not_in_a_clients_digest(both):
    (found,) = [row for row in both.printed("findings") if "direction=inbound" in row["link"]]
    assert found["text"] == "To chase: 1 inbound order overdue from Nuts Ltd."
    of_client = both.gateway().limited_to("B")
    assert "inbound" in str(digest_content.of(of_client, "B has no others", None).summary)
    assert "inbound" not in str(digest_content.of(both.gateway("buyer"), "A", None)).lower()


def test_a_failing_source_is_said_to_hold_back_its_own_direction(copy_of):
    workspace = copy_of("pages_of_both_directions", fill)
    reading = ImportConfig(dataset="inbound")
    source = saved_sources.Source(name="erp", url="sqlite:///none", query="", reading=reading)
    saved_sources.replace(workspace.home, source)
    failed = saved_sources.SyncState(failure=Problem("Down."))
    saved_sources.set_sync_state(workspace.home, "erp", failed)
    assert staleness.fed_by_failing_sources(workspace.gateway()) == "the inbound figures"


def test_with_only_inbound_orders_the_overview_is_about_them(only_inbound):
    app = App(only_inbound, "admin", "overview")
    assert pick(app.cards, "On time", "Lead time") == ("48.8%", "12.5 days")
    assert "Inbound data as of **4 Apr 2026" in app.text
    context = QueryContext(only_inbound.gateway()).facing(Direction.INBOUND)
    assert [each.text for each in findings.ranked(context)] == [
        "To chase: 1 inbound order overdue from Fast.",
        "The supplier Slow was not on time with 20 of 20 inbound orders (100.0%, against 4.8% for "
        "the other suppliers), and takes 15 days to deliver, where 10 are quoted.",
        "On time is 46.2 points below its target of 95.0%: 21 of 41 orders missed.",
    ]
    assert not switches(App(only_inbound, "admin", "today"))


def test_the_settings_offer_a_client_that_has_only_inbound_orders(both):
    assert set(directions.clients(QueryContext(both.gateway()))) == {"A", "B", "C"}


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(3))
def test_where_nothing_happens_no_supplier_is_named(workspace, seed):
    today = date(2026, 1, 1)
    for path in sample.write(workspace.folder, 100, seed, today, is_eventful=False):
        if path.stem in ("inbound", "products"):
            workspace.add(path, path.stem)
    workspace.refresh()
    context = QueryContext(workspace.gateway()).facing(Direction.INBOUND)
    for period in (context, context.within(today - timedelta(90), today)):
        assert len(period.rows("suppliers")) == 4
        assert list(inbound.slow_suppliers(period)) == []


@pytest.mark.slow
@pytest.mark.parametrize("path", ["service-level", "cycle-time", "today"])
@pytest.mark.parametrize("user", ["admin", "client"])
def test_every_inbound_tab_of_the_sample_is_drawn_in_its_own_words(sample_workspace, user, path):
    for app in App(sample_workspace, user, path, **INBOUND).each_tab():
        assert not app.test.error, app.test.query_params
        assert not re.search(r"\b(ship|sent\b|pick|SLA\b|discount)", app.text, re.IGNORECASE), (
            app.text
        )
