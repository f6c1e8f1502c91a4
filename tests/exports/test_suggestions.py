"""Suggestions that the values bear out or belie, and what a dry run says."""

import io

import openpyxl
import pytest
from openpyxl.utils.datetime import CALENDAR_MAC_1904

from tests.workspaces import at, lines, pick


def suggested(added):
    return {field: " + ".join(columns) for field, columns in added.import_config.mapping.items()}


def test_a_delivery_date_on_open_orders_is_a_promise_unless_it_is_the_fields_name(workspace):
    row = "\nS1,To Deliver and Bill,2026-03-02,2026-03-06"
    added = workspace.read("Sales Order,Status,Date,Delivery Date" + row)
    assert suggested(added)["promised_delivery_date"] == "Delivery Date"
    assert "delivered_date" not in suggested(added)
    assert "still open" in added.unsure["promised_delivery_date"]

    named = workspace.read("Sales Order,Status,Date,delivered_date" + row)
    assert suggested(named)["delivered_date"] == "delivered_date"
    kept = workspace.read("Order,Status,Delivery Date\n1,Open,\n2,Delivered,2026-03-06")
    assert (suggested(kept)["delivered_date"], kept.unsure) == ("Delivery Date", {})


@pytest.mark.parametrize(
    ("prices", "field"), [((15, 45, 8), "line_value"), ((15, 14, 8), "unit_price")]
)
def test_a_price_that_grows_with_the_quantity_is_the_lines_value(workspace, prices, field):
    rows = zip("123", ("cup", "cup", "pot"), (1, 3, 2), prices, strict=True)
    assert suggested(workspace.read(lines("Order,SKU,Qty,Item Price", rows)))[field] == "Item Price"


def test_a_column_that_would_make_most_rows_bad_is_not_suggested(workspace):
    added = workspace.read("""
        Order,Order Date,Line No,SKU,Qty,Customer,Currency Code
        1,2026-03-02,1,cup,4006381333931,A,EUR
        1,2026-03-02,1,pot,4006381333948,B,USD""")
    assert suggested(added).keys() == {"order_id", "order_date", "variant_id"}


def test_a_text_that_never_changes_within_an_order_is_no_message(workspace):
    workspace.add("""
        case:concept:name,case:description,Comment,concept:name,time:timestamp
        1,Simulated,Rush order,Invite,2026-03-01 10:00
        1,Simulated,Rush order,Decide,2026-03-02 10:00""")
    workspace.refresh()
    assert pick(workspace.total("interventions"), "events", "unknown_events") == (2, 2)


def test_a_log_with_its_case_attributes_and_lifecycles_is_one_import(workspace):
    added = workspace.add("""
        case:concept:name,case:client,case:promised_date,concept:name,lifecycle:transition,time:timestamp
        1,ACME,2026-03-02,Shipped,start,2026-03-02 10:00
        1,ACME,2026-03-02,Shipped,complete,2026-03-02 10:00
        2,BETA,2026-03-02,Created,complete,2026-03-01 10:00
        2,BETA,2026-03-02,Shipped,schedule,2026-03-02 10:00""")
    workspace.refresh("2026-03-05")
    assert added.counts == {"orders": (2, 0), "order_events": (4, 0)}
    assert sorted(pick(row, "client_id", "outcome") for row in workspace.by_order().values()) == [
        ("ACME", "on_time"),
        ("BETA", "overdue"),
    ]
    assert workspace.merged("order_events", "event_kind, count(*)") == [("activity", 4)]
    assert workspace.total("interventions")["events"] == 2


ABROAD = {
    "Auftragsnummer;Bestelldatum;Liefertermin;Geliefert am;Artikelnummer;Menge": "4. März 2026",
    "N° de commande;Date de commande;Date de livraison prévue;Date de livraison;Produit;Qté": "4 mars 2026",
    "Nº pedido;Fecha del pedido;Fecha de entrega prevista;Fecha de entrega;Artículo;Cantidad": "4 de marzo de 2026",
    "Número do pedido;Data do pedido;Previsão de entrega;Data de entrega;Produto;Quantidade": "4 de março de 2026",
    "Numero ordine;Data ordine;Consegna prevista;Data consegna;Codice articolo;Quantità": "mercoledì 4 marzo 2026",
    "Ordernummer;Besteldatum;Gewenste leverdatum;Leverdatum;Artikelcode;Aantal": "4-mrt-2026",
}  # fmt: skip


@pytest.mark.parametrize("header", ABROAD, ids=lambda header: header[:12])
def test_columns_and_months_in_other_languages(workspace, header):
    day = ABROAD[header]
    added = workspace.tried(f"{header}\nA1;{day};{day};{day};cup;2")
    fields = ["order_id", "order_date", "promised_delivery_date", "delivered_date"]
    fields += ["variant_id", "units_ordered"]
    assert suggested(added) == dict(zip(fields, header.split(";"), strict=True))
    assert str(added.dry_run_result.first_day) == "2026-03-04"


def test_every_month_in_every_language(workspace):
    years = [
        "Januar Februar März April Mai Juni Juli August September Oktober November Dezember",
        "janvier février mars avril mai juin juillet août septembre octobre novembre décembre",
        "janv. févr. mars avr. mai juin juil. août sept. oct. nov. déc.",
        "enero febrero marzo abril mayo junio julio agosto septiembre octubre noviembre diciembre",
        "jan fev mar abr mai jun jul ago set out nov dez",
        "gen feb mar apr mag giu lug ago set ott nov dic",
        "januari februari maart april mei juni juli augustus september oktober november december",
    ]
    names = " ".join(years).split()
    rows = workspace.stored(
        lines("order_id,ship_date", enumerate(f"1 {each} 2025" for each in names))
    )
    assert [row["ship_date"]["wall"].month for row in rows] == [*range(1, 13)] * len(years)


def test_rarer_spellings_of_times_and_headers(workspace):
    (row,) = workspace.stored("""
        Order,Order Date,Canceled at,Ship By,Expected Delivery
        A,2026-03-02-08.00.00,2026-03-03,2026-03-04,2026-03-05""")
    fields = ("order_date", "cancelled_at", "promised_date", "promised_delivery_date")
    assert [row[name]["wall"].day for name in fields] == [2, 3, 4, 5]
    assert row["order_date"]["wall"].hour == 8

    book, saved = openpyxl.Workbook(), io.BytesIO()
    book.epoch = CALENDAR_MAC_1904
    book.active.append(["order_id", "ship_date"])
    book.active.append(["B", 44621])
    book.save(saved)
    assert workspace.stored(saved.getvalue())[0]["ship_date"]["wall"] == at("2026-03-02")


def test_a_dry_run_says_what_the_file_would_mean(workspace):
    export = workspace.file("""
        ID,Status,Order Date,Ship By,Shipped On,Qty,Order Total,Currency
        1,Shipped,2026-03-01,2026-03-03,2026-03-02,1,10,EUR
        2,Shipped,2026-03-02,2026-03-03,2026-03-04,2,20,EUR
        3,Parked,2026-03-09,2026-03-20,,4,40,USD
        4,Junk,2026-03-05,2026-03-06,,8,80,EUR""")
    printed = workspace.run(
        "add", export, "--dry-run", "--word", "order_status:Junk=cancelled"
    ).stdout
    for expected in [
        "order_id = ID (unsure: ",
        "Shipped (2): shipped\n  Junk (1): cancelled\n  Parked (1): no meaning yet",
        "Orders: 4 (1 cancelled)\n  Dates: 1 Mar 2026 to 9 Mar 2026\n  On time: 50.0% of 2",
        "Revenue: 30.00 EUR and 40.00 USD\n  Units: 7\n",
    ]:
        assert expected in printed
    assert workspace.log.history() == []


def test_a_rate_that_rests_only_on_overdue_orders_is_warned_of(workspace):
    workspace.add("""
        order_id,order_status,order_date,promised_date
        1,Completed,2026-03-01,2026-03-03
        2,Open,2026-03-09,2026-03-05""")
    workspace.refresh()
    assert workspace.checks() == {"finished_without_date": 1}


def test_one_row_does_not_decide_for_a_large_file(workspace):
    rows = [(n, "Shipped", "2026-03-02", f"P{n}", 5, 10) for n in range(60)]
    rows.append((99, "Open", "2026-03-02", "P0", 10, 20))
    found = suggested(workspace.read(lines("Order,Status,Ship Date,SKU,Qty,Price", rows)))
    assert (found["ship_date"], found["unit_price"]) == ("Ship Date", "Price")


def test_a_column_that_is_said_to_be_unused_fills_no_field_new_or_remembered(workspace):
    export = "Order,Order Date,Carrier\n1,2026-03-02,DHL"
    assert suggested(workspace.tried(export, unused=["Carrier"])).keys() == {
        "order_id",
        "order_date",
    }
    workspace.add(export)
    assert suggested(workspace.tried(export, unused=["Order Date"])).keys() == {
        "order_id",
        "carrier",
    }
