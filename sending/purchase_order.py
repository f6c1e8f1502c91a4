"""Writes a purchase order as a PDF or a workbook, which can be sent as it is."""

from pathlib import Path

from analysis import sheets, words
from analysis.buying import as_given
from analysis.purchasing import Document
from analysis.query_context import Row
from sending import typesetting
from sending.review.sender import Sender
from warehouse import workbook
from workspace.errors import Refused

TEMPLATE = Path(__file__).with_name("purchase_order.typ")
LABELS = {
    "variant_id": "Item",
    "product_name": "Description",
    "for_shops": "For",
    "expected_date": "Deliver by",
    "units_ordered": "Quantity",
    "unit_cost": "Unit price",
    "cost": "Amount",
    "currency": "Currency",
}
FORMATS = {
    "expected_date": sheets.DAY,
    "units_ordered": "General",
    "unit_cost": sheets.UNIT_COST,
    "cost": "#,##0.00",
}
NUMBERS = ("units_ordered", "unit_cost", "cost")


def write(order: Document, sender: Sender, path: Path) -> None:
    writers = {".pdf": _as_pdf, ".xlsx": _as_workbook}
    if path.suffix.lower() not in writers:
        raise Refused("A purchase order's file must end in .pdf or .xlsx.")
    writers[path.suffix.lower()](order, sender, path)


def _columns(order: Document) -> list[str]:
    """The columns that say something. What all lines have alike stands above or below them."""
    hidden = set() if order.has_several_places else {"for_shops"}
    if len({row.get("currency") for row in order.lines}) == 1:
        hidden.add("currency")
    filled = {name for row in order.lines for name, value in row.items() if value != ""}
    return [name for name in LABELS if name in filled - hidden]


def _labels(order: Document, columns: list[str]) -> dict[str, str]:
    currency = None if "currency" in columns else order.lines[0].get("currency")
    in_currency = {name: f"{LABELS[name]}, {currency}" for name in ("unit_cost", "cost")}
    return LABELS | in_currency if currency else LABELS


def _stamp(order: Document) -> str:
    return "Sample data" if order.is_sample else "Cancelled" if order.is_cancelled else ""


def _cell(row: Row, name: str) -> str:
    if name not in row:
        return ""
    if name in NUMBERS:
        return as_given(row[name], 0 if name == "units_ordered" else 2)
    if name == "for_shops":
        # A shop stays on one line with its units.
        return str(row[name]).replace(": ", ":\N{NO-BREAK SPACE}")
    return words.day(row[name]) if name == "expected_date" else str(row[name])


def _as_pdf(order: Document, sender: Sender, path: Path) -> None:
    columns = _columns(order)
    values = {
        "title": order.title,
        "number": order.po_id,
        "stamp": _stamp(order),
        "has_logo": sender.logo is not None,
        "heading": order.heading,
        "labels": [_labels(order, columns)[name] for name in columns],
        "is_number": [name in NUMBERS for name in columns],
        "stretches": [name in ("product_name", "for_shops") for name in columns],
        "rows": [[_cell(row, name) for name in columns] for row in order.lines],
        "totals": [words.money(total, currency, True) for currency, total in order.totals.items()],
    }
    typesetting.write(TEMPLATE, values, sender.logo, path)


def _as_workbook(order: Document, _sender: Sender, path: Path) -> None:
    columns = _columns(order)
    totals = [
        {"variant_id": "Total", "cost": total, "currency": currency}
        for currency, total in order.totals.items()
    ]
    heading = [f"{label}: {', '.join(text.splitlines())}" for label, text in order.heading]
    layout = workbook.Layout(
        list(filter(None, [order.title, _stamp(order), *heading])),
        _labels(order, columns),
        FORMATS,
        {"product_name": 40, "for_shops": 30},
    )
    rows = [[row.get(name) for name in columns] for row in [*order.lines, *totals]]
    sheet = workbook.Worksheet(order.po_id, columns, rows, layout)
    workbook.write_all([sheet], path, {"title": order.title})
