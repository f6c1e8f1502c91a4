"""The upload form, without a browser."""

from datetime import date

import pytest

from tests.exports.test_known_systems import SHOPIFY
from tests.pages.running import App

pytestmark = pytest.mark.slow

PLAIN = """
    Order No,Customer,Order Date,Promised Ship Date,Ship Date,Status,Carrier,Total
    1001,Acme,2026-03-02,2026-03-04,2026-03-04,Shipped,Bluelane,120.50
    1002,Acme,2026-03-02,2026-03-04,2026-03-06,Shipped,Swiftpost,80
    1003,Beta,2026-03-03,2026-03-05,2026-03-04,Shipped,Bluelane,42
    1004,Beta,2026-03-06,2026-03-10,,Open,Bluelane,19"""
NEXT_WEEK = PLAIN.replace("100", "200")
INPUTS = ("selectbox", "multiselect", "text_input", "date_input", "checkbox", "toggle", "button")


class Form:
    def __init__(self, workspace, text):
        self.app = App(workspace, "manager", "data")
        content = workspace.file(text).read_bytes()
        self.app.test.file_uploader[0].set_value(("export.csv", content, "text/csv"))
        self.app.run()

    @property
    def upload(self):
        (upload,) = self.app.test.session_state.open_uploads.values()
        return upload

    @property
    def controls(self):
        """By their labels, without Markdown."""
        tab = self.app.test.tabs[0]
        found = [each for kind in INPUTS for each in tab.get(kind)]
        return {each.label.replace("\\", "").replace("**", ""): each for each in found}

    @property
    def beside_columns(self):
        return [label for label in self.controls if not label.startswith("Meaning of")]

    def set(self, label, value):
        self.controls[label].set_value(value)
        self.app.run()


def refreshed(workspace):
    workspace.refresh()
    workspace.user("manager", "manager")


@pytest.fixture
def form_for(copy_of):
    workspace = copy_of("refreshed_and_empty", refreshed)
    return lambda text: Form(workspace, text)


def test_a_plain_file_is_asked_nothing_and_next_time_shows_only_its_result(workspace, form_for):
    form = form_for(PLAIN)
    assert form.beside_columns == ["This file holds", "Import and refresh"]
    assert "66.7% of 3" in form.app.text

    workspace.stored(PLAIN)
    form = form_for(NEXT_WEEK)
    assert list(form.controls) == ["Show the columns", "Import and refresh"]
    assert "66.7% of 3" in form.app.text
    form.set("Show the columns", True)
    assert form.controls["Meaning of Ship Date"].value == ("ship_date",)


def test_a_known_system_shows_only_its_result(form_for):
    assert list(form_for(SHOPIFY).controls) == ["Show the columns", "Import and refresh"]


def test_only_a_status_without_a_meaning_is_asked_and_it_stays_once_answered(form_for):
    form = form_for(PLAIN.replace("Open", "Zz9"))
    asked = ["This file holds", "Zz9 (1 order)", "Import and refresh"]
    assert form.beside_columns == asked
    form.set("Zz9 (1 order)", "cancelled")
    assert form.beside_columns == asked
    assert "4 (1 cancelled)" in form.app.text


def test_a_missing_column_and_a_missing_day_are_asked_for_in_place(form_for):
    form = form_for("Zork,Stock on hand\n71,4\n72,3")
    form.set("This file holds", "stock_snapshot")
    assert form.controls["Import and refresh"].disabled
    form.set("Which column holds “Product”? It is required.", "Zork")
    form.set("On which day was this stock counted?", date(2026, 3, 2))
    assert form.controls["Meaning of Zork"].value == ("variant_id",)
    assert not form.controls["Import and refresh"].disabled


def test_an_answer_can_be_changed(form_for):
    form = form_for("order_id,order_date\n1,03/04/2026")
    form.controls["Day first: 03/04 is 3 April"].click()
    assert "3 Apr 2026" in form.app.run().text
    (question, _) = form.upload.preview.answered[0]
    form.set(question.title, "mdy")
    assert "4 Mar 2026" in form.app.text


def test_each_code_of_a_row_type_is_asked_with_its_sums_and_can_be_changed(form_for):
    form = form_for("order_id,Document Type,order_value\n1,C,10\n2,C,20\n3,K,5")
    form.set("C (2 rows, worth 30.00)", "ignore")
    form.set("K (1 row, worth 5.00)", "ignore")
    assert "No row is left" in form.app.text
    form.set("C", "sale")
    assert form.controls["K (1 row)"].value == "ignore"
    assert form.upload.preview.added.dry_run_result.revenue == {None: 30}


def test_a_close_match_is_marked_and_unused_dates_are_pointed_out(form_for):
    form = form_for("order_id,PODate,ship_date,Zork\n1,2026-03-01,2026-03-02,2026-03-03")
    assert "[Check this] **PODate** is read as “Ordered (date)”" in form.app.text
    assert "[Unused dates] **Zork**" in form.app.text
    form.set("Meaning of PODate", ())
    assert "PODate" not in form.app.text


def test_a_question_outlasts_a_change_to_another_column_but_not_to_its_own(form_for):
    form = form_for("""
        Order ID,Zork,Unit Price,Quantity,Total Discounts,Total Owed
        1,DHL,20,2,-10,30
        2,UPS,15,1,0,15""")
    form.set("Meaning of Zork", ("carrier",))
    form.controls["Total Owed: 45.00 in all"].click()
    assert "45.00" in form.app.run().text
    form.set("Meaning of Total Owed", ())
    assert form.controls["Meaning of Total Owed"].value == ()


def test_an_amount_in_cents_is_one_click_away(form_for):
    form = form_for("order_id,order_date,order_value\n1,2026-03-02,1999")
    more_options = f"more_{form.upload.key}"
    form.app.test.session_state[more_options] = True
    form.app.run()
    form.app.test.session_state[more_options] = True
    form.set("“Order value” is", 0.01)
    assert "19.99" in form.app.text
    assert form.app.table()[0]["order_value"] == 19.99


def test_a_kind_of_file_that_is_not_read_is_told_so(form_for):
    form = form_for("Material,Movement type,Qty,Entry Date\nA,101,4,2026-03-02")
    assert "stock movements, which Orderlens does not read" in form.app.text


def test_a_column_beyond_those_that_are_drawn_can_be_found(form_for):
    others = [f"Zork {number}" for number in range(99)]
    form = form_for(
        ",".join([*others, "order_id", "ship_date"]) + "\n" + "x," * 99 + "<b>1</b>,2026-03-02"
    )
    drawn = [label for label in form.controls if label.startswith("Meaning of")]
    assert (len(drawn), drawn[0]) == (80, "Meaning of order_id")
    assert "&lt;b&gt;1" in form.app.everything
    form.set("Find a column", "Zork 98")
    form.set("Meaning of Zork 98", ("carrier",))
    assert form.upload.preview.import_config.mapping["carrier"] == ["Zork 98"]
