"""Splits a file of orders that has a row per line into its orders and its lines."""

from dataclasses import replace

from etl import systems
from etl.intake.stages import Typed
from etl.problems import Action, Remedy
from etl.store.log import Tables
from warehouse import sql
from warehouse.catalogue.datasets import DATASETS, LINE_FIELDS, LINE_OR_ORDER_FIELDS
from warehouse.catalogue.fields import FIELDS, Kind

KEY = ["company_id", "order_id"]
OTHER_ORDERS = Remedy(Action.MAP, "company_id", "if they are different orders")
NOT_THE_ORDERS = "if it is not the order's"
# What an order has only one of, with what might mend rows that differ in it.
MUST_AGREE = {
    "client_id": [OTHER_ORDERS],
    "currency": [OTHER_ORDERS],
    "order_value": [
        Remedy(Action.UNMAP, "order_value", NOT_THE_ORDERS),
        Remedy(Action.MAP, "line_value", "if it is the line's value"),
    ],
    "refunded_amount": [Remedy(Action.UNMAP, "refunded_amount", NOT_THE_ORDERS)],
    "discount_amount": [Remedy(Action.UNMAP, "discount_amount", NOT_THE_ORDERS)],
}


def check_agreement(connection: sql.Connection, typed: Typed) -> Typed:
    """Adds to `bad` the lines of orders that differ in what an order has only one of."""
    if not typed.dataset.has_lines(typed.fields):
        return typed
    remedies = list(typed.remedies)
    for name in [name for name in MUST_AGREE if name in typed.fields]:
        insert = f"""
            insert into bad select row_no, ?, 'differs between the rows of one order' from typed
            semi join (
                select company_id, order_id from typed where problem is null
                group by all having min({name}) <> max({name})
            ) as mixed using (company_id, order_id)"""
        if sql.value(connection, insert, [name]):
            remedies += MUST_AGREE[name]
    return replace(typed, remedies=tuple(dict.fromkeys(remedies)))


def tables(dataset: str, fields: list[str], header: list[str]) -> Tables:
    """The datasets that the rows in `typed` fill."""
    if DATASETS[dataset].has_lines(fields):
        system = systems.of(header)
        return _split(fields, dates_are_the_orders=bool(system and system.dates_are_the_orders))
    return {dataset: (fields, f"select row_no, {sql.listed(fields)} from typed")}


def fields_of(tables: Tables) -> dict[str, list[str]]:
    return {name: fields for name, (fields, _) in tables.items()}


def _split(fields: list[str], dates_are_the_orders: bool) -> Tables:
    on_lines = set(LINE_FIELDS) | (
        {"needs_shipping"} if dates_are_the_orders else set(LINE_OR_ORDER_FIELDS)
    )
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
