"""Which of an order's tax and shipping are in its value, by the import that gave that value.

Where the value is added up from lines, the import that gave the tax or the shipping says so.
"""

from etl import column_aliases
from etl.store.records import ImportConfig

# The name of the question, and of the merged column that holds its answer.
NAME = "value_includes"
BOTH, TAX, SHIPPING, NEITHER = "both", "tax", "shipping", "neither"
# By field: the merged column that says whether the lines include it, and the answers that mean so.
IN_LINES = {
    "tax_amount": ("is_tax_in_lines", (BOTH, TAX)),
    "shipping_amount": ("is_shipping_in_lines", (BOTH, SHIPPING)),
}
# The fields that can give an order its value. The first that a file has counts.
VALUE_FIELDS = ("order_value", "line_value", "unit_price")
WITHOUT = "ex/exc/excl/excluding/without/wo/before/pre/less/netof/exkl/ohne/hors/sin/sem/bez"
A_TAX = "tax/taxes/vat/gst/mwst/ust/tva/iva/btw"
A_CHARGE = "shipping/delivery/freight/postage"
WITH_TAX = f"inc/incl/including/with/inkl {A_TAX}, brutto, ttc"
OF_GOODS = (
    "subtotal, net, netto [betrag/wert/summe], merchandise, goods, zwischensumme, warenwert, "
    "soustotal, subtotaal, "
    "subtotale, imponibile, aratoplam, 小计, 小計, 소계, 商品 金额/金額/合計/总价, подытог"
)


def of(import_config: ImportConfig) -> str:
    """What was answered or worked out when the file was added, or else what its header says."""
    column = next(iter(import_config.mapping.get("order_value", [])), "")
    return import_config.answers.get(NAME) or by_name(column)


def is_in_lines(import_config: ImportConfig, field: str) -> bool:
    """Whether the values of an import's lines include its `tax_amount` or `shipping_amount`."""
    _, answers = IN_LINES[field]
    return "order_value" not in import_config.mapping and import_config.answers.get(NAME) in answers


def by_name_of_line(column: str) -> str:
    """Reads the header of a line's value, which is without tax unless it says otherwise."""
    return TAX if column_aliases.has_words(column, WITH_TAX) else NEITHER


def by_name(column: str) -> str:
    """Reads a header such as `Subtotal` or `Total excl. VAT`. A plain total includes both."""

    def says(alias: str) -> bool:
        return column_aliases.has_words(column, alias)

    is_of_goods = says(OF_GOODS) and not says(f"net of {A_TAX}/{A_CHARGE}")
    has_no_tax = says(f"{WITHOUT} [{A_CHARGE}] [and] {A_TAX}, untaxed, ht, 税抜, 不含税, без ндс")
    has_no_shipping = is_of_goods or says(f"{WITHOUT} [{A_TAX}] [and] {A_CHARGE}")
    if is_of_goods and not says(f"{WITH_TAX}, gross"):
        has_no_tax = True
    if has_no_tax:
        return NEITHER if has_no_shipping else SHIPPING
    return TAX if has_no_shipping else BOTH
