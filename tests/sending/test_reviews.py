import openpyxl
import pypdf
import pytest
from PIL import Image

from tests.documents import all_in_workbook, pdf_text, sheets
from tests.workspaces import lines

MARKUP = "#panic() $y$ *z*"
HEADER = (
    "order_id,client_id,site_id,carrier,order_date,promised_date,ship_date,is_in_full,miss_reason"
)
ORDERS = [
    ("A0", "A", "Łódź", "DHL", "2026-01-30", "2026-02-02", "2026-02-02", "yes", None),
    ("A1", "A", "Łódź", "DHL", "2026-03-01", "2026-03-02", "2026-03-02", "yes", None),
    ("A2", "A", "Łódź", "DHL", "2026-03-01", "2026-03-02", "2026-03-02", "yes", None),
    ("=A3", "A", "東京", MARKUP, "2026-03-01", "2026-03-02", "2026-03-05", "yes", "Hold"),
    ("A4", "A", "Łódź", "DHL", "2026-03-01", "2026-03-02", "2026-03-02", "no", None),
    ("B1", "a", "Lyon", "UPS", "2026-03-30", "2026-03-31", "2026-04-02", None, None),
    ("C1", "../c", "Lyon", "UPS", "2026-03-01", "2026-03-02", "2026-03-02", None, None),
    ("D1", "D", "Lyon", "UPS", "2026-01-01", "2026-01-02", "2026-01-02", None, None),
]


@pytest.fixture(scope="module")
def reviewed(made_once):
    def fill(workspace):
        workspace.add(lines(HEADER, ORDERS))
        workspace.add("client_id,client_name,client_tier\nA,Acme 株式会社,Troublesome")
        Image.new("RGB", (3000, 200), "navy").save(
            workspace.folder / "logo.jpg", comment="designer"
        )
        workspace.set(
            reason=[{"name": "Hold", "party": "client", "excused": True}],
            sender_name="Nordlog",
            logo_file=str(workspace.folder / "logo.jpg"),
        )
        workspace.refresh()
        workspace.run("note", "A4", "--text", "Internal remark")

    return made_once("reviewed", fill)


def written(workspace, path, *options):
    done = workspace.run("review", *options, "-o", path)
    assert done.returncode == 0, done.stderr
    return path


def test_the_pdf_has_every_part_and_text_stays_text(reviewed, tmp_path):
    path = written(reviewed, tmp_path / "a.pdf", "--client", "A", "--comment", f"{MARKUP}\x07")
    text = pdf_text(path)
    for expected in [
        *("Acme 株式会社", "March 2026, compared with February 2026", "Nordlog", MARKUP),
        "50.0% of 4 orders were on time and in full, 45.0 points below the target of 95.0%.",
        *("Net of excused misses it is 66.7%", "the gross rate was 100.0%", "Month by month"),
        *("Hold Client Yes 1", "Not recorded 1", "Time to ship 24.0 h 3.0 days", "Łódź 3 1 66.7%"),
        *("=A3 2 Mar 2026 5 Mar 2026 3 days late 東京", "Shipped by the latest promise."),
    ]:
        assert expected in text
    assert not [each for each in ("Lyon", "Internal", "Troublesome", "Settings") if each in text]
    assert len(pypdf.PdfReader(path).pages[0].images) == 1 and b"designer" not in path.read_bytes()


def test_the_workbook_has_the_same_figures_and_every_order(reviewed, tmp_path):
    path = written(reviewed, tmp_path / "a.xlsx", "--client", "A", "--comment", "=1+1")
    found = sheets(path)
    assert list(found) == [
        *("Summary", "Twelve months", "Reasons", "Volume and accuracy", "Cycle time"),
        *("By Site", "By Carrier", "Orders", "Definitions"),
    ]
    assert found["Summary"][-3] == ("OTIF", 50, 95, 100, pytest.approx(200 / 3), 4)
    assert [row[0] for row in found["Orders"][-4:]] == ["=A3", "A1", "A2", "A4"]
    cells = [cell for sheet in openpyxl.load_workbook(path) for row in sheet for cell in row]
    assert not [cell for cell in cells if cell.data_type == "f"]
    everything = all_in_workbook(path)
    assert not [
        each for each in ("Lyon", "Internal", "Troublesome", "hidden") if each in everything
    ]


def test_parts_without_data_are_left_out(reviewed, tmp_path):
    text = pdf_text(written(reviewed, tmp_path / "d.pdf", "--client", "D", "--month", "2026-01"))
    assert "100.0% of 1 order" in text
    parts = ("OTIF", "Month by", "gross", "Why orders", "Where the", "missed orders", "Comment")
    assert not [each for each in parts if each in text]


def test_each_client_gets_files_of_its_own_within_the_folder(reviewed, tmp_path):
    done = reviewed.run("review", "--each-client", "--out", tmp_path / "out", "--month", "2026-03")
    assert "D had no order due then." in done.stdout
    assert sorted(path.name for path in tmp_path.rglob("*.pdf")) == [
        "A, Service review, Acme 株式会社, March 2026.pdf",
        "a (2), Service review, March 2026.pdf",
        "c, Service review, March 2026.pdf",
    ]
    assert len(list((tmp_path / "out").iterdir())) == 6


@pytest.mark.parametrize(
    ("options", "name", "message"),
    [
        (["--client", "Acme"], "r.pdf", "No order has the client Acme"),
        (["--client", "unknown"], "r.pdf", "There is no client"),
        (["--supplier", "DHL"], "r.pdf", "There are no inbound orders"),
        (["--month", "2020-01"], "r.pdf", "No order was due in this period: January 2020"),
        (["--month", "2026-03", "--period", "last_week"], "r.pdf", "Give one of"),
        ([], "r.doc", "must end in .pdf or .xlsx"),
    ],
)
def test_a_review_that_cannot_be_written_spoils_no_file(reviewed, tmp_path, options, name, message):
    (tmp_path / name).write_text("last month's")
    assert message in reviewed.run("review", *options, "-o", tmp_path / name).stderr
    assert (tmp_path / name).read_text() == "last month's"


def test_a_month_end_export_gives_that_month_and_all_clients_together_are_internal(workspace):
    workspace.add("order_id,client_id,promised_date,ship_date\n1,A,2026-05-29,2026-05-29 17:00")
    workspace.refresh()
    said = workspace.run("review", "-o", workspace.folder / "r.xlsx").stdout
    assert "Service review, All clients, internal, May 2026." in said
