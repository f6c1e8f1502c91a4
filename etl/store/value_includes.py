"""Which of an order's tax and shipping are in its value, by the import that gave that value."""

from etl import column_aliases
from etl.store.records import ImportConfig

# The name of the question, and of the merged column that holds its answer.
NAME = "value_includes"
BOTH, TAX, SHIPPING, NEITHER = "both", "tax", "shipping", "neither"
WITHOUT = "ex/exc/excl/excluding/without/wo/before/pre/less/netof/exkl/ohne/hors/sin/sem/bez"
A_TAX = "tax/taxes/vat/gst/mwst/ust/tva/iva/btw"
A_CHARGE = "shipping/delivery/freight/postage"
OF_GOODS = (
    "subtotal, net, netto [betrag/wert/summe], merchandise, goods, zwischensumme, warenwert, "
    "soustotal, subtotaal, "
    "subtotale, imponibile, aratoplam, 小计, 小計, 소계, 商品 金额/金額/合計/总价, подытог"
)


def of(import_config: ImportConfig) -> str:
    """What was answered or worked out when the file was added, or else what its header says."""
    column = next(iter(import_config.mapping.get("order_value", [])), "")
    return import_config.answers.get(NAME) or by_name(column)


def by_name(column: str) -> str:
    """Reads a header such as `Subtotal` or `Total excl. VAT`. A plain total includes both."""

    def says(alias: str) -> bool:
        return column_aliases.has_words(column, alias)

    is_of_goods = says(OF_GOODS) and not says(f"net of {A_TAX}/{A_CHARGE}")
    has_no_tax = says(f"{WITHOUT} [{A_CHARGE}] [and] {A_TAX}, untaxed, ht, 税抜, 不含税, без ндс")
    has_no_shipping = is_of_goods or says(f"{WITHOUT} [{A_TAX}] [and] {A_CHARGE}")
    if is_of_goods and not says(f"inc/incl/including/with/inkl {A_TAX}, gross, brutto, ttc"):
        has_no_tax = True
    if has_no_tax:
        return NEITHER if has_no_shipping else SHIPPING
    return TAX if has_no_shipping else BOTH
