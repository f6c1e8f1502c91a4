"""Which dataset a file is."""

import re

from etl import column_aliases
from etl.intake.shaping.dated_columns import DATE, VALUE
from etl.intake.suggest import columns as by_columns
from etl.intake.suggest import header_words, stock_columns
from etl.intake.suggest.profile import Profile
from etl.intake.suggest.suggestion import Mapping, Suggestion
from etl.store import layouts
from warehouse.catalogue.datasets import CHARGES, DATASETS, LINE_FIELDS, Dataset
from warehouse.catalogue.fields import FIELDS, Kind
from workspace.directions import Direction

# A dataset scores one for each field that the file fills. Other signs are in that unit too.
BREAKS_A_TIE, PER_REQUIRED_FIELD, SPEAKS_FOR, STRONG_SIGN, DECISIVE = 0.1, 0.25, 0.6, 2, 4
NO_REPEATED_KEY, MISSING_BUT_ASKED, NO_MARGIN, NO_TELLING_WORD, RULES_OUT = -0.4, -0.5, -1, -1.5, -3
FEWEST_FIELDS = 2
WITH_CENTS = r"^[\d,.]+[.,](\d[1-9]|[1-9]0)$"
OF_A_CATALOGUE = ("unit_cost", "supplier_id", "category_id")
ONLY_CLOSE, ONLY_CLOSE_AND_REQUIRED, ONLY_GUESSED = -0.5, -0.75, -1.5
# Without a word of their own in the header, these would be guessed from a bare date and quantity.
TELLING_WORDS = {
    "sales_forecasts": "forecast|fcst|prognos|previsi|prognoz|прогноз|预测|預測|予測|예측",
    "incoming_stock": "incoming|inbound|openpo|poid|pono|ponum|purchaseorder|purchasingdoc",
    "stock_snapshot": "stock|invent|hand|qoh|soh|unrestricted|bestand|existencia|estoque|giacenz"
    "|labst|clabs|freiverwendbar|afnfulfillable|afnwarehouse"
    "|voorraad|库存|庫存|结存|現存|现存|在庫|재고|остат|наличи|stanmagaz|nastanie|zapas"
    "|stok(?!kod|ad[iı])|persediaan",
}
# Whole words in the name of a file with dated columns.
NAMED_BY = {
    "sales_forecasts": "forecasts?|fcst|prognose|pr[eé]visi(on|ons|ón|one|oni)",
    "sales": "sales?|sold|absatz|verkauf|ventes|ventas|vendas|vendite|verkopen"
    "|продажи|sprzedaż|satış(lar)?|penjualan",
    "stock_snapshot": "stocks?|inventory|inventario|on ?hand|soh|(lager)?bestand|existencias"
    "|estoque|giacenze|voorraad|остатки|stany|stok",
}


def suggest(
    profile: Profile, given: Mapping, set_fields: set[str], file: str, has_orders: bool
) -> Dataset | None:
    """The dataset that explains most of the header, if any explains enough.

    Inbound orders, returns and charges have much the same fields as orders. See purposes.py.
    """
    words = column_aliases.reduce(" ".join([file, *profile.header, *given, *set_fields]))
    scores, is_a_count = {}, False
    for candidate in _candidates(profile, {*given, *set_fields}):
        found = by_columns.suggest(profile, candidate, given)
        columns = found.chosen
        fields = (columns.keys() | set_fields) - set(candidate.parent_fields) - found.guessed
        fields -= set(stock_columns.SAY_NOTHING_OF_THE_DATASET)
        missing = candidate.missing(fields)
        is_telling = not fields.isdisjoint([candidate.units, "order_id"])
        is_enough = len(fields) >= FEWEST_FIELDS or (is_telling and found.guessed)
        if not is_enough or len(missing) == len(candidate.required) > 1:
            continue
        if fields & set(LINE_FIELDS):
            # On a line these are the line's own times, and no sign of a file of orders.
            fields -= {"picked_at", "packed_at"}
        # Stock counts often come without their date.
        lacks = [
            (ONLY_GUESSED if name in found.guessed else RULES_OUT)
            if name in candidate.required_columns
            else MISSING_BUT_ASKED
            for name in missing
        ]
        score = len(fields) + len(candidate.required) * PER_REQUIRED_FIELD + sum(lacks)
        score += sum(
            ONLY_CLOSE_AND_REQUIRED if name in candidate.required else ONLY_CLOSE
            for name in found.close & fields
        )
        if candidate.name in TELLING_WORDS:
            is_told = re.search(TELLING_WORDS[candidate.name], words)
            score += SPEAKS_FOR if is_told else NO_TELLING_WORD
        scores[candidate.name] = score + _by_shape(profile, candidate, columns, has_orders)
        is_a_count |= _is_a_count(found)
    if is_a_count and "products" in scores:
        # A list of products that says what is in stock is a count, which fills the products too.
        scores["stock_snapshot"] = max(scores["stock_snapshot"], scores.pop("products"))
    return DATASETS[max(scores, key=scores.__getitem__)] if scores else None


def _candidates(profile: Profile, given: set[str]) -> list[Dataset]:
    """The datasets that are worth trying, given the fields that the user has filled."""
    possible = [
        each
        for each in DATASETS.values()
        if given <= each.fields.keys() and each.name not in column_aliases.OWN_NAMES
    ]
    if not with_all_fields(profile.header):
        return [each for each in possible if each.direction is Direction.OUTBOUND] or possible
    # A header of nothing but field names has no column that would need to be guessed at.
    complete = [
        each
        for each in possible
        if all(name in given or profile.named(name) for name in each.required_columns)
    ]
    return complete or possible


def with_all_fields(header: list[str]) -> list[Dataset]:
    """The datasets of which every column of this header is a field, by its own name."""
    names = layouts.signature(header)
    found = [each for each in DATASETS.values() if names <= layouts.signature(each.fields)]
    # An order's number and an amount alone are far more often an order and its value.
    names_a_charge = any(name.lower().startswith("charge") for name in header)
    return [each for each in found if each.name != CHARGES or names_a_charge]


def _is_a_count(found: Suggestion) -> bool:
    """Whether a file has stock by name, or a plain quantity beside what products are bought by."""
    column = found.column("current_stock_qty")
    is_plain = "current_stock_qty" not in found.close and any(map(found.column, OF_A_CATALOGUE))
    return column is not None and (is_called_stock(column) or is_plain)


def is_called_stock(column: str) -> bool:
    return bool(re.search(TELLING_WORDS["stock_snapshot"], column_aliases.reduce(column)))


def _by_shape(profile: Profile, candidate: Dataset, columns: Mapping, has_orders: bool) -> float:
    """Tips the balance between datasets that share column names, by what the rows look like."""
    key = columns.get(candidate.required[0])
    match candidate.name:
        case "order_lines":
            # Lines wait for their orders, so a file that can stand alone is better read as orders.
            stands_alone = not has_orders and (
                columns.keys() & {"ship_date", "delivered_date", "order_status"}
                or columns.keys().isdisjoint({"line_id", "variant_id"})
            )
            are_lines = columns.keys() & set(LINE_FIELDS) and not stands_alone
            return BREAKS_A_TIE if are_lines else -BREAKS_A_TIE
        case "order_discount_codes":
            return BREAKS_A_TIE if key and not profile.is_unique(key) else NO_REPEATED_KEY
        case "order_events" if columns.keys() >= set(candidate.required):
            return STRONG_SIGN if profile.orders_repeat else -SPEAKS_FOR
        case "sales" if "in_stock" in columns and "quantity" not in columns:
            return 0 if profile.holds(columns["in_stock"][0], FIELDS["in_stock"]) else RULES_OUT
        case "stock_snapshot" if key:
            is_stock = any(map(is_called_stock, columns.get("current_stock_qty", [])))
            return STRONG_SIGN if is_stock and "shop_id" in columns else 0
        case "incoming_stock":
            return _as_incoming_stock(profile, columns)
        case "sales_kpis" if "gross_margin_pct" not in columns:
            return NO_MARGIN
        case "clients" | "sites" | "consignees" | "products":
            return RULES_OUT if key and not profile.is_unique(key) else 0
    return 0


def _as_incoming_stock(profile: Profile, columns: Mapping) -> float:
    """Scores a file as incoming stock.

    Orders that say when they left or arrived are no list of what is still to come.
    """
    done = {*profile.named("delivered_date"), *profile.named("ship_date")}
    if done - set(columns.get("expected_date", [])):
        return RULES_OUT
    own_numbers = {*columns.get("po_id", []), *columns.get("variant_id", [])}
    has_no_other_number = set(profile.named("order_id")) <= own_numbers
    is_to_a_supplier = profile.named("supplier_id") and not profile.named("client_id")
    is_whole = {"po_id", "variant_id", "quantity", "expected_date"} <= columns.keys()
    return DECISIVE if is_whole and has_no_other_number and is_to_a_supplier else 0


def of_dated_columns(profile: Profile, name: str) -> tuple[Dataset, str] | None:
    """The dataset and field of the values under dated columns, where anything says which.

    `name` is that of the file and its sheet.
    """
    if profile.matches(VALUE, "(?i)true|false|yes|no|y|n") or (
        re.search(r"\b(in ?stock|availab)", header_words.of_title(name))
        and profile.holds(VALUE, FIELDS["in_stock"])
    ):
        return DATASETS["sales"], "in_stock"
    dataset = named_by(name)
    return (dataset, str(dataset.units)) if dataset else None


def named_by(name: str) -> Dataset | None:
    words = header_words.of_title(name)
    found = (each for each, pattern in NAMED_BY.items() if re.search(rf"\b({pattern})\b", words))
    return DATASETS.get(next(found, ""))


def is_named_only_for_sales(name: str) -> bool:
    words = header_words.of_title(name)
    return [each for each in NAMED_BY if re.search(rf"\b({NAMED_BY[each]})\b", words)] == ["sales"]


def dated_mapping(profile: Profile, target: Dataset, value_field: str | None) -> Mapping:
    """Maps the columns `date` and `value` of a file that had dated columns.

    A month or week without its year takes it from a column.
    """
    day = next((name for name in target.required if FIELDS[name].kind is Kind.DAY), None)
    value_field = value_field or target.units
    if not (day and value_field):
        return {}
    years = [name for name in profile.header if column_aliases.fits_alias(name, "{year}")]
    needs_year = not profile.has_any(DATE, r"\d{4}|\w\W+\d\d$") or profile.matches(
        DATE, r"(?i)[wkc]\pL* \d+"
    )
    mapping = {day: [*(years[:1] if needs_year else []), DATE], value_field: [VALUE]}
    # The corner of such a sheet often has its year too, as in "SKU 2026".
    corner = profile.header[0]
    bare = re.sub(r"\b20\d\d\b", "", corner).strip()
    is_product = bare != corner and column_aliases.rank(bare, FIELDS["variant_id"]) is not None
    if is_product and not profile.named("variant_id"):
        mapping["variant_id"] = [corner]
    return mapping
