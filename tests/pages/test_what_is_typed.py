"""Comments and notes are saved for the right people, and can be taken back."""

from io import BytesIO

import openpyxl
import pytest

from sending import review
from tests.pages.running import App
from tests.workspaces import pick
from warehouse.selection import Selection

ORDERS = """
    order_id,client_id,promised_date,ship_date,units_ordered,units_picked
    1,A,2026-03-02,2026-03-02,10,10
    2,B,2026-03-02,2026-03-04,10,7"""
REVIEW = {"tab": "review", "period": "all"}


@pytest.fixture(scope="module")
def office(new_workspace):
    workspace = new_workspace()
    workspace.add(ORDERS)
    workspace.user("anna", "manager")
    workspace.user("client", "viewer", "A")
    workspace.refresh()
    return workspace


def test_a_review_has_its_own_clients_cards_and_ordered_units(office, tmp_path):
    assert App(office, "anna", "service-level", period="all").cards["OTIF"] == "50.0%"
    app = App(office, "anna", "service-level", **REVIEW, **{"review-for": "A"})
    assert app.cards["OTIF"] == "100.0%"

    review.write(review.for_client(office.gateway(), "B", Selection()), tmp_path / "b.xlsx")
    book = openpyxl.load_workbook(BytesIO((tmp_path / "b.xlsx").read_bytes()))
    *_, labels, values = book["Orders"].values
    assert pick(dict(zip(labels, values, strict=True)), "Units ordered", "Units") == (10, 7)


def test_a_comment_outlasts_a_reload_and_stays_with_its_review(office):
    app = App(office, "anna", "service-level", **REVIEW)
    app.widget("button", "Add a comment").click()
    app.run().widget("text_area", "Your comment").set_value("B is a nuisance")
    app.widget("button", "Save the comment").click()
    app.run()

    again = App(office, "anna", "service-level", **REVIEW)
    assert "nuisance" in again.text
    assert "nuisance" not in again.go(**{"review-for": "A"}).everything
    assert "nuisance" not in App(office, "client", "service-level", **REVIEW).everything


def test_a_removed_note_is_gone_from_its_order_alone(office):
    office.run("note", "1", "2", "--text", "First")
    office.run("note", "1", "--text", "Second")
    app = App(office, "anna", "order", order="1")
    [each for each in app.test.button if each.label == "Remove"][1].click()
    assert "First" not in app.run().everything
    left = [pick(row, "order_id", "noted_value") for row in office.report("notes")]
    assert left == [("1", "Second"), ("2", "First")]
