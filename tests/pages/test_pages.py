from datetime import date

import pytest

from etl.preview import preview_of
from etl.store.records import ImportConfig
from tests.pages.running import PATHS, App
from tests.workspaces import PUBLIC_DATA, needs_public_data
from ui.core.markdown import safe
from ui.uploads import wording
from workspace import settings

THIN_FILES = {
    "nothing": [],
    "numbers only": ["order_id,carrier\nA,x\nB,y"],
    "promises only": ["order_id,site_id,promised_date\nA,1,2026-03-02\nB,2,2026-03-03"],
    "undated open orders": ["order_id,order_status,promised_date\nA,Open,2026-03-02"],
    "flags only": ["order_id,is_on_time,is_in_full\nA,yes,no"],
    "deliveries only": [
        "order_id,order_date,delivered_date\nA,2026-03-01,2026-03-01\nB,2026-03-01,"
    ],
    "codes without values": [
        "order_id,order_date,discount_code\nA,2026-03-01,X",
        "code,channel\nY,Z",
    ],
    "one event": ["order_id,event_ts,state,message\nA,2026-03-02 10:00,Hold,Called"],
    "activities at one moment": [
        "order_id,event_ts,activity,site_id\nA,2026-03-02,x,1\nA,2026-03-02,y,1\nB,2026-03-02,y,2"
    ],
    "a count alone": ["variant_id,snapshot_date,current_stock_qty\nV,2026-03-02,4\nW,2026-03-02,0"],
}


@pytest.mark.parametrize("path", PATHS)
def test_every_page_draws_the_sample_and_says_that_it_is_one(sample_workspace, path):
    url_state = {"order": "SO-100100"} if path == "order" else {}
    for app in App(sample_workspace, "admin", path, **url_state).each_tab():
        assert "Sample data" in app.text
        assert not app.test.error, app.test.query_params


@pytest.mark.slow
@pytest.mark.parametrize("files", THIN_FILES)
def test_every_page_stands_on_thin_data(workspace, files):
    for text in THIN_FILES[files]:
        workspace.add(text)
    workspace.refresh()
    workspace.user("admin", "admin")
    assert not App(workspace, "admin", "overview").test.error
    for path in PATHS:
        url_state = {"order": "A"} if path == "order" else {"period": "all"}
        for app in App(workspace, "admin", path, **url_state).each_tab():
            assert not app.test.error, (path, app.test.query_params)


@pytest.mark.parametrize("path", [PATHS[0], *PATHS[2:6]])
def test_a_period_that_holds_nothing_gets_a_plain_message(sample_workspace, path):
    app = App(
        sample_workspace,
        "admin",
        path,
        carrier="no such carrier",
        **{"from": "2001-01-01", "to": "2001-01-31"},
    )
    assert "Nothing falls within" in app.text or path == "overview"
    assert "OTIF" not in app.cards


def test_a_first_day_after_the_last_takes_it_along(sample_workspace):
    days = {"from": "2001-01-01", "to": "2001-01-31"}
    app = App(sample_workspace, "admin", "service-level", **days)
    app.widget("date_input", "From").set_value(date(2001, 3, 5))
    assert app.run().widget("date_input", "To").value == date(2001, 3, 5)


def test_without_quantities_the_page_says_why_otif_is_empty(workspace):
    workspace.add(
        "order_id,promised_date,ship_date\nA,2026-03-02,2026-03-02\nB,2026-03-01,2026-03-02"
    )
    workspace.refresh()
    workspace.user("viewer")
    app = App(workspace, "viewer", "service-level")
    assert (app.cards["On time"], app.cards["OTIF"]) == ("50.0%", "–")
    assert "OTIF is empty because" in app.text

    workspace.add("order_id,promised_date,ship_date\nB,2026-03-02,2026-03-02")
    workspace.refresh()
    assert app.run().cards["On time"] == "100.0%"
    assert "1 promise moved" in app.text


def test_a_filter_goes_into_the_url(sample_workspace):
    app = App(sample_workspace, "admin", "service-level", period="all")
    app.widget("multiselect", "Site").set_value(["LYS"])
    expected = sample_workspace.total("otif", site_id="LYS")["otif_pct"]
    assert app.run().cards["OTIF"] == f"{expected:.1f}%"
    assert "LYS" in app.test.query_params["site_id"]


@pytest.mark.parametrize(
    ("role", "path"), [("viewer", "data"), ("viewer", "settings"), ("manager", "settings")]
)
def test_a_page_above_ones_role_is_refused(workspace, role, path):
    workspace.refresh()
    workspace.user("user", role)
    app = App(workspace, "user", path)
    assert "needs the role" in app.text
    assert not app.test.tabs


def test_settings_saved_on_the_page_come_back_unchanged(workspace):
    workspace.set(
        sla=[{"client_id": "007", "ship_within_days": 2, "cut_off": "14:00"}],
        terms=[{"client_id": "007", "promise": "first", "early_days": 0, "short_pct": 2.5}],
        reason=[{"name": "1", "excused": True, "when_state": "h*"}],
        working_hours="08:00-17:00",
        public_holidays="DE-BY",
        holidays=["2026-12-24"],
        time_zone="UTC",
    )
    workspace.refresh()
    workspace.user("admin", "admin")
    before = settings.load(workspace.home).model_dump()
    app = App(workspace, "admin", "settings")
    app.widget("number_input", "OTIF target, %").set_value(90)
    for form in range(4):
        [button for button in app.test.button if button.label == "Save and refresh"][form].click()
        assert not app.run().test.error
    assert settings.load(workspace.home).model_dump() == before | {"otif_target_pct": 90}


def test_markdown_in_users_text_is_escaped():
    assert safe("![x](u) <b> $1$") == r"\!\[x\]\(u\) \<b\> \$1\$"
    assert "http\\:\u2060" in safe("http://a/b")


@needs_public_data
def test_the_pages_show_olists_figures(workspace):
    workspace.add(PUBLIC_DATA / "olist/olist_orders_dataset.csv")
    workspace.refresh()
    workspace.user("viewer")
    cards = App(workspace, "viewer", "cycle-time", period="all").cards
    assert (cards["To ship, median"], cards["To ship, 90th percentile"]) == ("53.2 h", "6.5 days")


def test_the_browser_words_a_remedy_as_its_form_and_not_as_an_option(workspace):
    problem = preview_of(
        workspace.log, workspace.file("order_id,carrier\nA,x\nA,y"), ImportConfig()
    ).problem
    assert "If the rows are lines of one order, choose the column for “Line number”." in wording.of(
        problem
    )
    assert "--" not in wording.of(problem)
