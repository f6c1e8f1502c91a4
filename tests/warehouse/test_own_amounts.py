"""The user's own amounts: how they are read, merged, totalled and kept private."""

import csv
import random
import re
from collections import Counter
from decimal import Decimal

import openpyxl
import pytest

from etl.store import kept_columns, merge
from etl.store.records import Summed
from tests.databases import on_sqlite
from tests.pages.running import App
from tests.test_access import all_models_and_filters
from tests.test_worked_examples import example
from tests.workspaces import PUBLIC_DATA, lines, needs_public_data, pick, refused
from warehouse import sql, sql_files
from warehouse.catalogue.datasets import MERGED
from workspace.directions import Direction

FREIGHT = {"Freight": Summed()}
BY_LINE = "order_id,line_id,Freight"


def stored(workspace, name="freight", direction=Direction.OUTBOUND):
    """Each order's amount, without a refresh."""
    with sql.workbench() as (connection, _):
        for dataset in ("orders", "order_lines", "receipts"):
            table = merge.table(
                workspace.log, workspace.log.imports(), MERGED[dataset], "UTC", direction
            )
            connection.execute(f"create temp view src_{dataset} as {table.query(connection)}")
        rows = connection.sql(sql_files.models()["stg_order_amounts"].text).fetchall()
    return {order: float(value) for _, order, amount, _, value in rows if amount == name}


def notes(workspace, content, **options):
    rows = workspace.read(content, **{"dataset": "orders", "summed": FREIGHT} | options)
    return " ".join(map(str, rows.warnings))


@pytest.fixture
def worked(made_once):
    def fill(workspace):
        rows = re.findall(r"^\|(.*)\|$", example("own-columns.md"), re.MULTILINE)
        cells = [[cell.strip() for cell in row.split("|")] for row in rows if "---" not in row]
        more = [["client_id", "order_date", "Secret fee"], *[["X", "2026-03-02", "987654"]] * 6]
        text = "\n".join(",".join(row + own) for row, own in zip(cells, more, strict=True))
        workspace.add(text, "orders", summed=FREIGHT | {"Secret fee": Summed()})
        workspace.set(shared_columns=["freight"])
        workspace.user("client", "viewer", "X")
        workspace.refresh()

    return made_once("own_amounts", fill)


def test_the_example_of_the_manual(worked):
    euros, pounds = worked.report("amounts", amount="freight")
    assert pick(euros, "currency", "orders", "cancelled_total") == ("EUR", 2, 4)
    said = [
        f"In euros the total is {euros['total']}, which is {euros['per_order']} per order",
        f"In pounds the total is {pounds['total']}.",
    ]
    assert [each for each in said if each not in example("own-columns.md")] == []
    # The import counts the cancelled order too.
    assert "row by row it would be 25.00 EUR" in str(worked.log.imports()[0].notes)
    assert f"the euros come to {25 - euros['cancelled_total']}." in example("own-columns.md")


def test_lists_and_breakdowns_have_the_amounts_and_add_no_currencies(worked):
    listed = {
        row["order_id"]: pick(row, "freight", "freight__currency")
        for row in worked.report("orders")
    }
    assert listed == {
        "A": (8, "EUR"),
        "B": (5, "EUR"),
        "C": (None, None),
        "D": (4, "EUR"),
        "E": (6, "GBP"),
    }
    assert [pick(row, "carrier", "freight") for row in worked.report("scorecard", "carrier")] == [
        ("DHL", 13),
        ("UPS", 6),
    ]
    assert pick(worked.total("scorecard"), "freight", "freight__currency") == (None, "multiple")


def test_a_limited_viewer_has_only_the_shared_amount(worked):
    assert {row["amount"] for row in worked.report("amounts", user="client")} == {"freight"}
    assert "secret_fee" not in worked.report("orders", user="client")[0]
    rows = worked.gateway("client").query("from stg_lines").fetchall()
    assert "987654" not in str(rows) and "987654" in str(
        worked.gateway().query("from stg_lines").fetchall()
    )


@pytest.mark.slow
def test_no_model_or_page_shows_a_limited_viewer_an_amount_that_is_not_shared(worked):
    shown = all_models_and_filters(worked.gateway("client"))
    shown += [
        tab.everything for tab in App(worked, "client", "service-level", period="all").each_tab()
    ]
    shown.append(App(worked, "client", "order", order="A").everything)
    assert [text[:80] for text in shown if re.search("987,?654|(?i:secret.fee)", text)] == []
    assert "Freight: **8.00 EUR**" in shown[-1].replace("\\", "")


def test_the_tab_totals_orders_that_have_no_promise(worked):
    app = App(worked, "client", "service-level", tab="scorecard", sum="freight", by="carrier")
    assert "**13.00 EUR** on 2 orders (6.50 EUR per order), and to **6.00 GBP**" in app.text
    assert "not known for 1 order. Cancelled orders have another 4.00 EUR." in app.text
    assert [pick(row, "carrier", "total") for row in app.table()[:2]] == [("DHL", 13), ("UPS", 6)]


@pytest.mark.parametrize(
    ("content", "said"),
    [
        (f"{BY_LINE}\nA,1,8\nA,2,\nB,1,2", "is on one row of each order, .* 10.00 here"),
        (f"{BY_LINE}\nA,1,8\nA,2,0\nB,1,2\nB,2,2", "varies within 1 order, .* 12.00 here"),
        ("order_id;Freight\nA;1.234,50 €\nB;(4,50 €)\nC;7", "1,237.00 EUR here"),
        (
            "order_id,Freight\nA,$5\nB,£2\nC,Included\nD,5%",
            r"2 cells.*'Included' \(1\).* 5.00 \$ and 2.00 GBP",
        ),
        ("order_id,Freight\nA,\nB,", "has no amount in any row"),
        ("order_id,Freight\nA,5\nA,5\nA,2\nB,1", "adds up over the rows .* 13.00 here.$"),
    ],
)
def test_the_import_says_how_an_amount_is_read(workspace, content, said):
    assert re.search(said, notes(workspace, content))


def test_seeded_files_give_what_a_plain_replay_gives(workspace):
    chance, per_line, per_order = random.Random(4), {}, {}
    for day in range(3):
        rows = []
        for order in chance.sample(range(40), 25):
            fee, numbers = (
                chance.randint(1, 9),
                sorted(chance.sample(range(4), chance.randint(1, 4))),
            )
            per_order[str(order)] = fee
            for number in numbers:
                per_line[str(order), number] = freight = chance.randint(0, 3) / 4
                is_shown = day != 1 or number == numbers[0]
                rows.append((order, number, freight, fee if is_shown else None))
        summed = {} if day else FREIGHT | {"Fee": Summed()}
        workspace.add(lines(f"{BY_LINE},Fee", rows), "orders", summed=summed)
    totals = Counter()
    for (order, _), freight in per_line.items():
        totals[order] += freight
    assert stored(workspace) == dict(totals) and stored(workspace, "fee") == per_order


SENT = "order_id,line_id,units_ordered,units_picked,ship_date,Freight"
# Files that come one after the other, and the amounts at the end.
HISTORIES = {
    "a column that has varied keeps adding up": (
        [f"{BY_LINE}\nA,1,1\nA,2,2", f"{BY_LINE}\nB,1,4", f"{BY_LINE}\nC,1,3\nC,2,3"],
        {"A": 3, "B": 4, "C": 6},
    ),
    "a few rows that differ multiply no other order": (
        [f"{BY_LINE}\nA,1,1\nA,2,1", f"{BY_LINE}\nB,1,4\nB,2,4\nC,1,3\nC,2,3\nD,1,1\nD,2,2"],
        {"A": 1, "B": 4, "C": 3, "D": 3},
    ),
    "the reading flips where most differ": (
        [f"{BY_LINE}\nA,1,1\nA,2,1", f"{BY_LINE}\nB,1,4\nB,2,5\nC,1,3\nC,2,3"],
        {"A": 1, "B": 9, "C": 6},
    ),
    "lines that come on different days": (
        [f"{BY_LINE}\nA,1,5\nB,1,5", f"{BY_LINE}\nA,2,5\nB,2,7"],
        {"A": 5, "B": 12},
    ),
    "a further line lacks what the first row had": (
        [f"{BY_LINE}\nA,1,5\nA,2,\nB,1,3", f"{BY_LINE}\nA,2,\nB,1,\nC,1,1"],
        {"A": 5, "C": 1},
    ),
    "an amount moves to another line": (
        [f"{BY_LINE}\nA,1,5\nA,2,1", f"{BY_LINE}\nA,1,\nA,2,6"],
        {"A": 6},
    ),
    "lines without numbers or amounts replace the stored ones": (
        [
            "order_id,variant_id,units_ordered,Freight\nA,P,1,5\nA,P,2,7\nA,Q,1,7",
            "order_id,variant_id,units_picked\nA,P,3\nA,R,1",
        ],
        {"A": 19},
    ),
    "deliveries repeat their line's amount": (
        [f"{SENT}\nA,1,10,4,2026-03-02,5\nA,1,10,6,2026-03-03,5\nA,2,1,1,2026-03-02,2"],
        {"A": 7},
    ),
    "deliveries have their own": (
        [f"{SENT}\nA,1,10,4,2026-03-02,5\nA,1,10,3,2026-03-03,5\nA,1,10,3,2026-03-04,2"],
        {"A": 12},
    ),
    "an older export leaves the newer amount": (
        [
            "order_id,order_date,ship_date,Freight\nA,2026-03-01,2026-03-09,12",
            "order_id,order_date,ship_date,Freight\nA,2026-03-01,,10\nB,2026-03-02,,3",
        ],
        {"A": 12, "B": 3},
    ),
}


@pytest.mark.slow
@pytest.mark.parametrize(("files", "expected"), HISTORIES.values(), ids=HISTORIES)
def test_files_over_time(workspace, files, expected):
    for place, content in enumerate(files):
        workspace.add(content, "orders", summed={} if place else FREIGHT)
    assert stored(workspace) == expected
    assert workspace.add(files[-1]).is_repeat


@pytest.mark.slow
def test_a_delivery_in_a_later_file_adds_its_amount_once(workspace):
    first, second = "A,1,10,4,2026-03-02,5", "A,1,10,3,2026-03-03,5"
    workspace.add(f"{SENT}\n{first}", "orders", summed={"Freight": Summed(per="row")})
    for rows in (second, f"{second}\nA,1,10,3,2026-03-04,2"):
        workspace.add(f"{SENT}\n{rows}", answers={"further_delivery": "add"})
    assert stored(workspace) == {"A": 12}


@pytest.mark.slow
def test_an_invoice_gives_the_freight_and_changes_nothing_else(workspace):
    export = "order_id,client_id,order_date,order_value,currency,Freight"
    export += "\nA,X,2026-03-02,90,GBP,\nB,X,2026-03-02,10,GBP,4"
    workspace.add(export, summed=FREIGHT)
    invoice = workspace.file(
        "Order No,Amount,Total,Currency\nA,5,6,EUR\nA,5,6,EUR\nA,2,3,EUR\nB,3,4,EUR", "invoice.csv"
    )
    done = workspace.run("add", invoice, "--sum", "Amount=freight")
    assert "order B had 4 and now has 3" in done.stdout, done.stdout + done.stderr
    workspace.add(export.replace(",4", ",") + "\nC,X,2026-03-03,1,GBP,7")
    workspace.refresh()
    assert [pick(row, "currency", "total") for row in workspace.report("amounts")] == [
        ("EUR", 15),
        ("GBP", 7),
    ]
    assert pick(workspace.total("revenue"), "currency", "revenue") == ("GBP", 101)
    # Its layout is not taken for that of any other file with order numbers.
    assert (
        workspace.tried("Order No,Currency,event_ts,state\nA,EUR,2026-03-02,Packed").record.dataset
        == "order_events"
    )


@pytest.mark.slow
def test_the_options_name_scale_and_change_an_amount(workspace):
    path = workspace.file(
        "order_id,line_id,line_value,Discount,fee_cents,Zone,Freight\nA,1,9,1,250,N,3\nA,2,9,1,250,N,3"
    )
    said = workspace.run("add", path, "--keep", "Zone=freight", "--dry-run").stdout
    assert "To total these amounts, add it with: --sum fee_cents --sum Freight" in said
    summed = [f"--sum={column}" for column in ("line_value", "fee_cents", "Freight")]
    said = workspace.run("add", path, "--keep", "Zone=freight", *summed).stdout
    assert "line_value = line_value\n" in said and 'add --sum-per "Freight=row"' in said
    names = ("own_line_value", "fee_cents", "own_freight")
    assert [stored(workspace, name)["A"] for name in names] == [9, 2.5, 3]
    workspace.run(
        "add", path, "--sum-per=Freight=row", "--scale=own_freight=10", "--sum=line_value="
    )
    assert [stored(workspace, name).get("A") for name in names] == [None, 2.5, 60]
    for option, said in [
        ("Zone", "With no amount at all"),
        ("Freight=carrier", "carrier is taken"),
    ]:
        assert said in workspace.run("add", path, "--sum", option).stderr
    with refused("added up in these datasets only"):
        workspace.add("site_id,Freight\nA,1", "sites", summed=FREIGHT)


@pytest.mark.slow
def test_an_amount_that_is_merged_over_two_orders_counts_once(workspace):
    book = openpyxl.Workbook()
    for row in [("order_id", "Freight"), ("A", 1.234), ("B", None), ("C", 2)]:
        book.active.append(row)
    book.active.merge_cells("B2:B3")
    book.save(path := workspace.folder / "orders.xlsx")
    workspace.add(path, "orders", summed=FREIGHT)
    assert stored(workspace) == {"A": 1.234, "C": 2}


@pytest.mark.slow
def test_receipts_add_up_and_stay_out_of_the_outbound_totals(workspace):
    header = "order_id,variant_id,units_received,delivered_date,Freight"
    workspace.add(f"{header}\nA,P,1,2026-03-02,5\nA,Q,1,2026-03-02,2", "inbound", summed=FREIGHT)
    workspace.add(f"{header}\nA,P,1,2026-03-05,5")
    workspace.refresh()
    assert workspace.total("amounts", direction="inbound")["total"] == 12
    assert workspace.report("amounts") == []


@pytest.mark.slow
def test_the_inbox_adds_it_up_until_it_is_deleted(workspace, drop):
    workspace.add(f"{BY_LINE}\nA,1,1\nA,2,2", "orders", summed=FREIGHT)
    drop("next.csv", f"{BY_LINE}\nB,1,4\nB,2,4")
    workspace.set(column_labels={"freight": "Carriage"})
    workspace.refresh()
    assert workspace.total("amounts")["total"] == 11
    assert [each.label for each in workspace.gateway().amounts] == ["Carriage"]
    kept_columns.delete(workspace.log, "freight")
    drop("last.csv", f"{BY_LINE}\nC,1,4", day=2)
    workspace.refresh()
    assert workspace.report("amounts") == [] and len(workspace.report("orders")) == 3


@pytest.mark.slow
@on_sqlite
def test_a_source_pulls_a_changed_amount(database, workspace):
    database.run("""
        create table items (order_id text, line_id int, freight real);
        insert into items values ('A', 1, 1.5), ('A', 2, 2), ('B', 1, 4)""")
    database.source("select * from items", "--as", "orders", "--sum", "freight")
    database.run("update items set freight = 2 where order_id = 'A'")
    workspace.refresh()
    assert workspace.total("amounts")["total"] == 8


@needs_public_data
def test_the_freight_of_scms_is_that_of_its_cells_with_numbers(workspace):
    path = PUBLIC_DATA / "scms" / "SCMS_Delivery_History_Dataset.csv"
    mapping = {"order_id": ["ASN/DN #"], "line_id": ["ID"], "order_date": []}
    added = workspace.add(path, "orders", mapping=mapping, summed={"Freight Cost (USD)": Summed()})
    workspace.refresh()
    with path.open(encoding="utf-8-sig", newline="") as file:
        cells = [row["Freight Cost (USD)"] for row in csv.DictReader(file)]
    numbers = [Decimal(cell) for cell in cells if cell[0].isdigit()]
    total = workspace.total("amounts")
    assert pick(total, "currency", "total", "orders") == ("USD", sum(numbers), len(numbers))
    assert f"no amount in {len(cells) - len(numbers):,} cells" in " ".join(added.warnings)
