"""Splits a file of orders that has a row per line into its orders and its lines."""

from etl import keys, shopify
from warehouse import sql
from warehouse.datasets import DATASETS, LINE_FIELDS, LINE_OR_ORDER_FIELDS
from warehouse.fields import FIELDS, Kind

# For each dataset, its fields and SQL for its rows.
Tables = dict[str, tuple[list[str], str]]
KEY = ["company_id", "order_id"]
MUST_AGREE = {
    "client_id": "if they are different orders, add --map company_id=COLUMN",
    "currency": "if they are different orders, add --map company_id=COLUMN",
    "order_value": "if it is the line's value, add --map order_value= --map line_value=COLUMN",
    "refunded_amount": "if it is not the order's, add --map refunded_amount=",
    "discount_amount": "if it is not the order's, add --map discount_amount=",
}


def find_disagreements(connection: sql.Connection, fields: list[str]) -> None:
    for name in MUST_AGREE.keys() & fields:
        connection.execute(
            f"""insert into bad select row_no, ?, ? from typed
            semi join (
                select company_id, order_id from typed where problem is null
                group by all having min({name}) <> max({name})
            ) as mixed using (company_id, order_id)""",
            [name, f"differs between the rows of one order; {MUST_AGREE[name]}"],
        )


def tables(dataset: str, fields: list[str], header: list[str]) -> Tables:
    """The datasets that the rows in `typed` fill."""
    if keys.has_lines(DATASETS[dataset], fields):
        return _split(fields, dates_are_the_orders=shopify.is_export(header))
    return {dataset: (fields, f"select row_no, {sql.listed(fields)} from typed")}


def fields_of(tables: Tables) -> dict[str, list[str]]:
    return {name: fields for name, (fields, _) in tables.items()}


def _split(fields: list[str], dates_are_the_orders: bool) -> Tables:
    on_lines = set(LINE_FIELDS) | (set() if dates_are_the_orders else set(LINE_OR_ORDER_FIELDS))
    line_fields = KEY + [name for name in fields if name in on_lines]
    order_fields = [name for name in fields if name not in line_fields]
    rolled_up = [f"{_roll_up(name)} as {name}" for name in order_fields]
    orders = sql.listed(["min(row_no) as row_no", *KEY, *rolled_up])
    return {
        "orders": (KEY + order_fields, f"select {orders} from typed group by {sql.listed(KEY)}"),
        "order_lines": (line_fields, f"select row_no, {sql.listed(line_fields)} from typed"),
    }


def _roll_up(name: str) -> str:
    kind = FIELDS[name].kind
    if kind.is_time:
        return f"{'arg_min' if name == 'order_date' else 'arg_max'}({name}, instant({name}))"
    if name == "discount_code":
        return f"nullif(array_to_string(list_sort(list_distinct(list({name}))), ','), '')"
    if kind is Kind.TEXT:
        return f"if(min({name}) <> max({name}), 'multiple', min({name}))"
    return f"bool_and({name})" if kind is Kind.FLAG else f"min({name})"
