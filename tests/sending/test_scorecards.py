"""A supplier's scorecard leaves the company, so it holds that supplier's orders and no more."""

import openpyxl
import pytest

from analysis.review import NoOrders
from sending import review
from tests.documents import all_in_workbook, pdf_text, sheets
from tests.pages.running import App
from tests.workspaces import refused

SUPPLIER = "=Bolt/Co #panic() *z*"
# All that the supplier must not see begins with Secret, or is a cost of 7.77.
# In April: P1 is on time, P2 two days late, P3 short and P4 overdue. P5 is overdue since May.
INBOUND = f"""
    order_id,client_id,supplier_id,variant_id,units_ordered,units_received,unit_cost,order_date,promised_delivery_date,delivered_date,Dock,Margin
    P0,A,{SUPPLIER},bolt,10,10,7.77,2026-03-01,2026-03-09,2026-03-09,North,SecretMargin
    P1,A,{SUPPLIER},bolt,10,10,7.77,2026-04-01,2026-04-11,2026-04-11,North,SecretMargin
    P2,A,{SUPPLIER},bolt,10,10,7.77,2026-04-01,2026-04-11,2026-04-13,South,SecretMargin2
    P3,B,{SUPPLIER},wire,10,7.5,7.77,2026-04-01,2026-04-25,2026-04-21,North,SecretMargin
    P4,B,{SUPPLIER},wire,8,0,7.77,2026-04-10,2026-04-30,,North,SecretMargin
    P5,A,{SUPPLIER},bolt,6,0,7.77,2026-04-20,2026-05-05,,North,SecretMargin
    SecretOrder1,A,SecretSupplier,SecretNut,9,1,7.77,2026-04-01,2026-04-04,2026-05-10,SecretDock,x
    SecretOrder2,B,SecretSupplier,bolt,9,1,7.77,2026-04-01,2026-04-04,2026-05-10,SecretDock,x
    SecretOrder3,SecretClient,SecretSupplier,SecretNut,9,0,7.77,2026-04-01,2026-04-04,,SecretDock,x
    SecretOrder4,A,{SUPPLIER},bolt,1,1,7.77,2026-04-01,2026-04-04,2026-04-04,North,x
    SecretOrder4,A,SecretSupplier,SecretNut,1,1,7.77,2026-04-01,2026-04-04,2026-04-04,North,x
    N1,,Plain,bolt,1,1,7.77,2026-04-01,2026-04-04,2026-04-04,North,SecretMargin"""
OUTBOUND = "order_id,client_id,promised_date,ship_date\nSecretSale,A,2026-04-02,2026-04-03"
PRODUCTS = f"""
    variant_id,product_name,supplier_id,lead_time_days
    bolt,Bolt M8,{SUPPLIER},7
    wire,Steel wire,{SUPPLIER},10
    SecretNut,SecretProduct,SecretSupplier,3"""
CLIENTS = "client_id,client_name,client_tier,client_segment\nA,Acme,SecretTier,SecretSegment"


@pytest.fixture(scope="module")
def supplied(made_once):
    def fill(workspace):
        workspace.add(INBOUND, "inbound", name="SecretFile.csv", kept={"Dock": "", "Margin": ""})
        for file in (OUTBOUND, PRODUCTS, CLIENTS):
            workspace.add(file)
        workspace.set(
            shared_columns=["dock"],
            terms=[
                {"direction": "inbound", "supplier_id": SUPPLIER, "grace_days": 1},
                {"direction": "inbound", "supplier_id": "SecretSupplier", "grace_days": 17},
            ],
        )
        workspace.user("acme", "viewer", "A")
        workspace.user("secretowner", "manager")
        workspace.refresh()
        noted = ("--text", "SecretNote", "--owner", "secretowner")
        assert workspace.run("note", "P4", "--direction", "inbound", *noted).returncode == 0

    return made_once("supplied", fill)


def written(workspace, path, *options):
    done = workspace.run("review", *options, "-o", path)
    assert done.returncode == 0, done.stderr
    return path


@pytest.fixture(scope="module")
def files(supplied, tmp_path_factory):
    folder = tmp_path_factory.mktemp("scorecard")
    return [
        written(supplied, folder / name, "--supplier", SUPPLIER) for name in ("s.pdf", "s.xlsx")
    ]


def test_the_pdf_has_every_part_in_a_buyers_words(files):
    text = pdf_text(files[0])
    for expected in [
        f"Supplier scorecard {SUPPLIER} Orders for Acme, B April 2026, compared with March 2026",
        "25.0% of 4 inbound orders were on time and in full,",
        "70.0 points below the target of 95.0%. For March 2026 it was 100.0%.",
        # Of 10, 12 and 20 days; and of the 7 and 10 that are quoted.
        "The median lead time was 12 days, against 8.5 days quoted. 2 orders are overdue now.",
        *(
            "Month by month",
            "Days until received 8.5 12 8 18.4 3",
            "wire Steel wire B 10 2.5 75.0%",
        ),
        "P5 Acme 20 Apr 2026 5 May 2026 5 days overdue 6 0",
        "P2 Acme 1 Apr 2026 11 Apr 2026 13 Apr 2026 2 days late 10 10",
        "P3 B 1 Apr 2026 25 Apr 2026 21 Apr 2026 2.5 short 10 7.5",
        "Received by the latest promise, with 1 day of grace.",
    ]:
        assert expected in text
    assert "ship" not in text.lower() and "deliver" not in text.lower()


def test_the_workbook_has_the_same_figures_and_every_order_and_line(files):
    found = sheets(files[1])
    assert list(found) == [
        *("Summary", "Twelve months", "Lead time", "Products that came short", "By Client"),
        *("By Dock", "Overdue now", "Orders", "Lines", "Definitions"),
    ]
    assert found["Summary"][-3] == ("OTIF", 25, 95, 100, 4)
    assert found["Lead time"][-1] == ("Days until received", 8.5, 12, 8, pytest.approx(18.4), 3)
    listed = {
        name: sorted(row[0] for row in found[name] if row[1] in ("Acme", "B"))
        for name in ("Overdue now", "Orders", "Lines")
    }
    in_april = ["P1", "P2", "P3", "P4"]
    assert listed == {"Overdue now": ["P4", "P5"], "Orders": in_april, "Lines": in_april}
    cells = [cell for sheet in openpyxl.load_workbook(files[1]) for row in sheet for cell in row]
    assert not [cell for cell in cells if cell.data_type == "f"]


def test_neither_file_holds_another_supplier_or_anything_internal(files):
    for text in (pdf_text(files[0]), all_in_workbook(files[1])):
        assert "South" in text
        assert not [
            each for each in ("Secret", "secret", "7.77", "77.7", "17 days") if each in text
        ]


def test_orders_without_a_client_hide_as_much(supplied, tmp_path):
    path = written(supplied, tmp_path / "p.xlsx", "--supplier", "Plain", "--month", "2026-04")
    assert sheets(path)["Summary"][0][0] == "Supplier scorecard, Plain, April 2026"
    text = all_in_workbook(path)
    assert "North" in text and "Secret" not in text and "unknown" not in text


@pytest.mark.parametrize(("user", "client"), [(None, "A"), ("acme", None)])
def test_a_client_or_a_limited_user_narrows_it_to_their_orders(supplied, user, client):
    made = review.for_supplier(supplied.gateway(user), SUPPLIER, client, None)
    listed = [made.context.fetch(each).rows for each in (made.orders, made.overdue)]
    assert [[row["order_id"] for row in rows] for rows in listed] == [["P2", "P1"], ["P5"]]
    name = "Supplier scorecard, =BoltCo #panic() z, for Acme, April 2026.pdf"
    assert review.file_name(made, ".pdf") == name


def test_a_limited_user_cannot_tell_that_others_have_a_supplier(supplied):
    with refused("No inbound order has the supplier Plain", NoOrders):
        review.for_supplier(supplied.gateway("acme"), "Plain", None, None)


def test_the_review_tab_writes_a_scorecard_while_the_page_shows_inbound_orders(supplied):
    url = {"direction": "inbound", "tab": "review", "from": "2026-04-01", "to": "2026-04-30"}
    app = App(supplied, "secretowner", "service-level", **url, **{"review-for": "B"})
    assert app.widget("selectbox", "Supplier").value == SUPPLIER
    assert app.widget("selectbox", "For").options == ["All clients together", "Acme", "B"]
    assert "It holds only what this supplier may see." in app.text
    assert "The median lead time was **20 days**, against 8.5 days quoted." in app.text
    offered = [each.proto.label for each in app.test.get("download_button")]
    assert offered == ["PDF", "Excel, with every order"]


def test_a_clients_review_holds_nothing_of_inbound(supplied, tmp_path):
    path = written(supplied, tmp_path / "a.xlsx", "--client", "A", "--month", "2026-04")
    assert [row[0] for row in sheets(path)["Orders"][-2:]] == ["Order", "SecretSale"]
    text = all_in_workbook(path)
    assert not [each for each in ("Bolt", "Supplier", "Dock", "Received") if each in text]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--supplier", "Nobody"], "No inbound order has the supplier Nobody."),
        (["--supplier", "multiple"], "No inbound order has the supplier multiple."),
        (["--supplier", "Plain", "--client", "A"], "No inbound order of A has the supplier Plain."),
        (["--supplier", "Plain", "--client", "Acme"], "No inbound order has the client Acme."),
        (["--supplier", "Plain", "--month", "2020-01"], "2020. The latest is due in April 2026."),
        (["--supplier", "Plain", "--each-client"], "With --supplier, give -o FILE"),
        (["--client", "B"], "The client B has only inbound orders"),
    ],
)
def test_what_cannot_be_written_is_explained(supplied, tmp_path, options, message):
    assert message in supplied.run("review", *options, "-o", tmp_path / "r.pdf").stderr
    assert not (tmp_path / "r.pdf").exists()
