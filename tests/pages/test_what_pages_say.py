"""Each count names what it counts, opens exactly that, and says what it leaves out."""

from datetime import date
from io import BytesIO
from urllib.parse import parse_qs, urlsplit

import openpyxl
import pytest

from analysis import channels, overview, position, scope
from analysis.findings import misses
from analysis.query_context import QueryContext
from analysis.sheets import Sheet
from etl import rules
from etl.build.background import Job
from tests.pages.running import App
from tests.workspaces import lines
from ui.core.user import User
from ui.widgets import downloads
from warehouse.selection import Selection
from workspace import accounts, settings

pytestmark = pytest.mark.slow

ORDERS = """
    order_id,client_id,order_date,promised_date,promised_delivery_date,ship_date,delivered_date,order_status,order_value,discount_amount,discount_code
    SO-12446,A,2026-10-01,2026-10-01,,2026-10-01,2026-10-02,,10,,SPRING
    #1004,A,2026-11-02,2026-11-03,,2026-11-03,2026-11-04,,20,2,
    late,B,2026-11-02,2026-11-03,,2026-11-05,2026-11-06,,30,3,
    unsent,B,2026-11-02,2026-11-03,,,,,40,,
    on the road,B,2026-11-02,2026-11-03,2026-11-06,2026-11-03,,,50,,
    void,B,2026-11-02,2026-11-03,,,,Cancelled,60,,
    early,A,2026-12-01,2026-12-20,,2026-12-02,2026-12-03,,70,,
"""
LINES = """
    order_id,line_id,client_id,variant_id,promised_date,ship_date
    split,1,C,cup,2026-09-05,2026-09-07
    split,2,C,pot,2026-09-10,2026-09-09
    plain,1,C,pan,2026-09-10,2026-09-09
"""
NOVEMBER = {"from": "2026-11-01", "to": "2026-11-30"}


@pytest.fixture(scope="module")
def shop(new_workspace):
    workspace = new_workspace()
    workspace.add(ORDERS)
    workspace.add(LINES)
    workspace.add("client_id,client_name\nA,Acme\nB,Acme\nC,=Other")
    workspace.user("admin", "admin")
    workspace.refresh("2026-12-10")
    return workspace


def admin_of(workspace):
    workspace.refresh()
    workspace.user("admin", "admin")
    return workspace


def follow(workspace, link):
    parts = urlsplit(link)
    return App(workspace, "admin", parts.path.strip("/"), **parse_qs(parts.query))


def column_of(app, name, place=0):
    return [row[name] for row in app.table(place)]


def test_a_whole_month_is_compared_with_the_whole_one_before_by_name(shop):
    text = App(shop, "admin", "service-level", **NOVEMBER).text
    assert "November 2026, compared with October 2026" in text
    assert "For October 2026 it was 100.0%" in text


def test_the_page_says_which_orders_the_rates_leave_out(shop):
    text = App(shop, "admin", "service-level").text
    assert "1 order cancelled, 1 order finished but due after this period" in text


def test_on_time_has_a_target_without_quantities(shop):
    app = App(shop, "admin", "service-level", **NOVEMBER)
    assert "45.0 points below the target of 95.0%" in app.text
    assert [trace["name"] for trace in app.charts[0]["data"]] == ["On time", "Target"]


def test_each_overdue_count_names_its_promise_and_opens_its_orders(shop):
    chase = shop.printed("findings")[0]
    assert "1 order overdue to ship" in chase["text"]
    assert column_of(follow(shop, chase["link"]), "order_id") == ["unsent"]

    app = App(shop, "admin", "cycle-time")
    assert "2 past a promise to ship or to deliver" in app.text
    app.widget("button", "List them").click()
    app.run()
    assert sorted(column_of(app, "order_id", 1)) == ["on the road", "unsent"]


def test_the_order_page_shows_the_line_that_missed(shop):
    app = App(shop, "admin", "order", order="split")
    assert "Line 1 was promised 5 Sep 2026, and shipped 7 Sep 2026" in app.text
    assert column_of(app, "line_outcome") == ["Late", "On time"]


@pytest.mark.parametrize(("typed", "number"), [("so-12446", "SO-12446"), ("1004", "#1004")])
def test_an_order_is_found_whatever_its_case_and_signs(shop, typed, number):
    assert f"Order {number} was" in App(shop, "admin", "order", order=typed).text


def test_a_part_of_a_number_is_offered(shop):
    app = App(shop, "admin", "order", order="12446")
    app.widget("button", "SO\\-12446").click()
    assert "Order SO-12446 was" in app.run().text


def test_orders_without_a_code_have_their_revenue_and_discount(shop):
    app = App(shop, "admin", "discount-channels", **NOVEMBER)
    (row,) = app.table()
    assert (row["channel"], row["revenue"], row["discount"]) == ("No code", 140, 5)
    assert "1 cancelled order" in app.text


def test_products_that_missed_nothing_are_not_listed_with_those_that_did(shop):
    app = App(shop, "admin", "service-level", period="all", tab="scorecard", by="variant_id")
    assert column_of(app, "variant_id") == ["cup"]


def test_a_filter_that_the_user_does_not_have_is_not_dropped_in_silence(shop):
    assert "asks for route" in App(shop, "admin", "service-level", route="hill").text
    assert "asks for client_name" in App(shop, "admin", "service-level", client_name="Acme").text


def test_an_excel_file_is_for_people(shop):
    selection = Selection(where={"client_id": ["C"]}).in_period(
        "last_quarter", shop.gateway().now.date()
    )
    sheet = Sheet(
        "Orders",
        QueryContext(shop.gateway(), selection).query("orders"),
        ["client_name", "outcome", "due_date"],
    )
    assert sheet.file_name(shop.gateway()) == "Orders, July to September 2026, Client =Other.xlsx"
    written = downloads.exported(
        User(shop.home, accounts.get(shop.home, "admin")), sheet.write, ".xlsx"
    )
    *heading, _, labels, first, _ = openpyxl.load_workbook(BytesIO(written)).active.iter_rows()
    assert [row[0].value for row in heading] == [
        "Orders",
        "July to September 2026",
        "Client: =Other",
    ]
    assert [cell.value for cell in labels[:3]] == ["Client", "Outcome", "Due"]
    assert len({cell.value for cell in labels}) == len(labels)
    assert [(cell.value, cell.data_type) for cell in first[:2]] == [("=Other", "s"), ("Late", "s")]
    assert first[2].number_format == "d mmm yyyy"


def test_orders_wait_in_the_leg_that_the_finding_names(sample_workspace):
    (finding,) = [
        row for row in sample_workspace.printed("findings") if row["text"].startswith("Packing")
    ]
    waiting = {
        row["waiting_in"]: row["orders"]
        for row in follow(sample_workspace, finding["link"])
        .go(tab="orders", list="waiting")
        .table()
    }
    assert f"{waiting['Packing']} orders are waiting there" in finding["text"]


def test_a_heat_map_of_one_row_has_room_for_its_headings(sample_workspace):
    (chart,) = App(sample_workspace, "admin", "cycle-time", tab="compare", site_id="LYS").charts
    layout = chart["layout"]
    assert layout["yaxis"]["ticktext"] == ["Lyon"]
    assert layout["margin"]["t"] >= 30


def test_moves_are_listed_for_the_shop_that_sends_and_the_one_that_gets(sample_workspace):
    sent = App(sample_workspace, "admin", "stock", tab="move", shop_id="Ghent").table()
    assert ("Ghent", "Utrecht") in {(row["from_shop_id"], row["to_shop_id"]) for row in sent}
    assert all("Ghent" in (row["from_shop_id"], row["to_shop_id"]) for row in sent)


def test_the_698th_product_can_be_opened_and_one_count_has_an_axis_in_days(workspace):
    rows = [(f"P{n:03}", "2026-03-02", 5) for n in range(1, 701)]
    workspace.add(lines("variant_id,snapshot_date,current_stock_qty", rows))
    app = App(admin_of(workspace), "admin", "stock", tab="positions")
    assert "The first 500 of 700 rows" in app.text
    app.widget("text_input", "Search").set_value("p698")
    assert column_of(app.run(), "variant_id") == ["P698"]
    app.go(pick=["default", "P698", "default"])
    assert app.test.subheader[0].value == "P698"
    assert app.charts[0]["layout"]["xaxis"]["range"] == ["2026-02-27", "2026-03-05"]


def test_a_mark_as_system_wins_over_the_files_origin(workspace):
    workspace.add("order_id,event_ts,state,user_id,origin\nA,2026-03-02 10:00,Hold,bot,Manual")
    app = App(admin_of(workspace), "admin", "interventions", tab="set-up")
    assert app.cards["Touchless orders"] == "0.0%"
    app.job = Job
    app.widget("button", "Save and refresh").click()
    assert app.run().cards["Touchless orders"] == "100.0%"


def test_a_channel_is_one_in_any_case(workspace):
    workspace.add("order_id,order_date,discount_code\nA,2026-03-02,X\nB,2026-03-02,Y")
    workspace.add("code,channel\nX,Email\nY,email")
    workspace.refresh()
    assert [(row["channel"], row["orders"]) for row in workspace.report("channels")] == [
        ("Email", 2)
    ]


def test_unsaved_rules_are_kept_when_somebody_else_saves(workspace):
    workspace.add("code,channel\nA,Mail")
    app = App(admin_of(workspace), "admin", "discount-channels")
    draft = app.test.session_state.rules_draft
    draft.opened_with = [*draft.saved, draft.saved[0] | {"code": "MINE"}]
    app.run()
    theirs = [{"code": "A", "channel": "Mail"}, {"code": "THEIRS", "channel": "Radio"}]
    rules.save(workspace.home, theirs, workspace.gateway().build.built_at, "other")
    workspace.refresh()
    assert "changed while you were editing" in app.run().text
    app.widget("button", "Save rules and refresh").click()
    assert column_of(app.run(), "code") == ["A", "THEIRS", "MINE"]


def test_settings_take_a_quoted_folder_refuse_a_missing_one_and_name_own_columns(workspace):
    workspace.add(
        "order_id,promised_date,ship_date,Route\nA,2026-03-02,2026-03-02,Hill", kept={"Route": ""}
    )
    app = App(admin_of(workspace), "admin", "settings")

    def save(form):
        [button for button in app.test.button if button.label == "Save and refresh"][form].click()
        return app.run().text

    folder = workspace.folder / "exports"
    app.widget("text_input", "Inbox folder").set_value(f'"{folder}"')
    app.widget("number_input", "On-time target, %").set_value(80)
    assert f"There is no folder {folder}" in save(0)
    folder.mkdir()
    save(0)
    assert settings.load(workspace.home).inbox_dir == str(folder)
    assert workspace.total("otif")["on_time_target_pct"] == 80

    app.widget("text_input", "Label of route").set_value("Way")
    app.widget("checkbox", "Share with clients").check()
    save(0)
    assert [(each.label, each.is_shared) for each in workspace.gateway().kept] == [("Way", True)]

    assert "saved elsewhere" not in app.run().text
    workspace.set(terms=[{"grace_days": 1}])
    assert app.run().text.count("saved elsewhere") == 1


def test_without_sales_no_page_says_that_nothing_is_out_of_stock(workspace):
    workspace.add("variant_id,snapshot_date,current_stock_qty\nV,2026-03-02,0\nW,2026-03-02,3")
    assert App(admin_of(workspace), "admin", "overview").cards == {"Products": "2"}
    app = App(workspace, "admin", "stock")
    assert "out of stock" not in app.text
    assert sorted(column_of(app, "current_stock")) == [0, 3]


def test_hot_spots_have_their_tab_where_only_products_differ(workspace):
    rows = [(n, "paint", "2026-03-02", "2026-03-03") for n in range(30)]
    rows += [(n, "nail", "2026-03-02", "2026-03-02") for n in range(30, 100)]
    workspace.add(lines("order_id,variant_id,promised_date,ship_date", rows), "orders")
    app = App(admin_of(workspace), "admin", "service-level", tab="scorecard")
    assert "30 of 30 orders with such a line" in app.text


@pytest.mark.parametrize(("first_day", "change"), [("2026-02-02", "+10"), ("2026-02-25", None)])
def test_a_sum_is_not_compared_with_a_period_that_the_data_begins_in(workspace, first_day, change):
    workspace.add(f"order_id,order_date,order_value\nA,{first_day},20\nB,2026-03-30,30")
    workspace.refresh()
    march = QueryContext(workspace.gateway(), Selection(date(2026, 3, 1), date(2026, 3, 31)))
    shown = channels.headline(march).cards[0].change
    assert (shown and shown.removesuffix(".00")) == change


def test_late_orders_alone_are_not_held_against_the_target(workspace):
    workspace.add(ORDERS)
    workspace.refresh()
    everything = QueryContext(workspace.gateway())
    assert list(misses.below_target(everything))
    assert not list(misses.below_target(everything.narrowed(outcome=["late"])))


def test_the_overview_of_a_log_without_stages_names_its_bottleneck(workspace):
    workspace.add("""
        order_id,event_ts,activity
        A,2026-03-02 10:00,Register
        A,2026-03-02 11:00,Check
        A,2026-03-09 11:00,Approve""")
    workspace.refresh()
    assert "Approve" in "".join(overview.headline(QueryContext(workspace.gateway())).sentence)


def test_the_overview_of_a_shop_without_promises_charts_its_revenue(workspace):
    workspace.add("""
        order_id,order_date,ship_date,order_value,units_ordered,units_shipped
        1,2026-03-02,2026-03-03,10,1,1
        2,2026-03-03,2026-03-04,20,2,2""")
    (chart,) = App(admin_of(workspace), "admin", "overview").charts
    assert [each["name"] for each in chart["data"]] == ["Revenue"]


def test_stock_leads_beside_purchases_and_a_lines_chart_has_the_reason_for_its_packs(workspace):
    days = [("V", f"2026-02-{day:02}", 3) for day in range(1, 29)]
    workspace.add(lines("variant_id,sales_date,units_sold", days))
    workspace.add("variant_id,snapshot_date,current_stock_qty\nV,2026-03-01,0")
    workspace.add("variant_id,pack_size\nV,7", "products")
    workspace.add(
        "order_id,supplier_id,order_date,promised_delivery_date,delivered_date\n"
        "P1,Acme,2026-02-02,2026-02-09,2026-02-09",
        "inbound",
    )
    app = App(admin_of(workspace), "admin", "overview")
    assert "of 1 product is out of stock" in app.text
    assert (app.cards["On time"], app.charts) == ("100.0%", [])
    assert "In packs of 7, that is 91." in App(workspace, "admin", "stock").text


def test_a_point_of_the_interventions_trend_opens_the_entries_of_its_period(workspace):
    workspace.add("""
        order_id,event_ts,state,origin
        A,2026-03-02 10:00,Hold,Manual
        B,2026-03-09 10:00,Hold,Manual""")
    clicked = {"tab": "where", "grain": "week", "point": "2026-03-02"}
    app = App(admin_of(workspace), "admin", "interventions", **clicked)
    assert [row["order_id"] for row in app.table(1)] == ["A"]
    assert "Week of 2 Mar 2026" in app.text


def test_an_empty_period_before_is_not_named(shop):
    text = App(shop, "admin", "service-level", **{"from": "2026-09-01", "to": "2026-09-30"}).text
    assert "September 2026" in text
    assert "August" not in text


def test_orders_that_are_picked_by_their_outcome_are_held_to_no_target(shop):
    app = App(shop, "admin", "service-level", outcome="late", **NOVEMBER)
    assert app.cards["On time"] == "0.0%"
    assert "95.0%" not in app.everything


def test_a_bare_history_shows_no_empty_stages_splits_or_comparison(workspace):
    workspace.add("""
        order_id,event_ts,state,origin
        A,2026-03-02 10:00,Checked,manual
        A,2026-03-03 10:00,Filed,manual""")
    order = App(admin_of(workspace), "admin", "order", order="A")
    assert "Order A began on 2 Mar 2026, 10:00, and has no promise" in order.text
    assert "Shipped" not in order.text
    hands = App(workspace, "admin", "interventions", tab="where")
    assert hands.widget("button_group", "Split by").options == ["Status or step"]
    assert "detours" not in hands.hidden_tabs


def test_stock_alone_has_no_period_and_no_day_years_ahead(workspace):
    workspace.add(
        "variant_id,snapshot_date,current_stock\nslow,2026-03-31,5000\nfast,2026-03-31,10"
    )
    sold = [(name, f"2026-03-{day:02}", 1) for name in ("slow", "fast") for day in range(1, 32)]
    workspace.add(lines("variant_id,sale_date,quantity", sold))
    app = App(admin_of(workspace), "admin", "overview")
    assert not app.test.selectbox
    assert "out of stock on 31 Mar 2026, but **1 product** will be" in app.text
    context = QueryContext(workspace.gateway())
    said = {
        row["variant_id"]: "".join(position.of(context, row).sentence)
        for row in context.rows("positions")
    }
    assert "It runs out on 10 Apr 2026" in said["fast"]
    assert "runs out on" not in said["slow"]


def test_the_default_organization_is_named_only_beside_another(workspace):
    def named():
        workspace.refresh()
        chosen = Selection(where={"organization_id": ["default"]})
        return scope.filters(QueryContext(workspace.gateway(), chosen), is_of_stock=True)

    workspace.add("variant_id,snapshot_date,current_stock\nV,2026-03-31,5")
    assert named() == []
    workspace.add("organization_id,variant_id,snapshot_date,current_stock\nacme,W,2026-03-31,5")
    assert named() == ["Organization: default"]
