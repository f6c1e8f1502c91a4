"""Shopify's order export: a row per line, with the order's own fields on its first row only."""

from etl.reading.cells import Cells
from etl.spellings import reduce

SIGNATURE = ("Name", "Financial Status", "Lineitem quantity")
COLUMNS = {
    "order_id": "Name",
    "order_date": "Created at",
    "ship_date": "Fulfilled at",
    "cancelled_at": "Cancelled at",
    "currency": "Currency",
    "order_value": "Total",
    "discount_code": "Discount Code",
    "discount_amount": "Discount Amount",
    "refunded_amount": "Refunded Amount",
    "service_level": "Shipping Method",
    "site_id": "Location",
    "dest_region": "Shipping Country",
    "order_status": "Fulfillment Status",
    "is_in_full": "Fulfillment Status",
    "units_ordered": "Lineitem quantity",
    "unit_price": "Lineitem price",
    "variant_id": "Lineitem sku",
}


def is_export(header: list[str]) -> bool:
    return all(_find(header, name) for name in SIGNATURE)


def mapping(header: list[str]) -> dict[str, list[str]]:
    return {field: [column] for field, name in COLUMNS.items() if (column := _find(header, name))}


def derived(cells: Cells, chosen: dict[str, list[str]]) -> dict[str, str]:
    """SQL for the fields that are worked out from Shopify's statuses, not copied."""

    def cell(name: str) -> str:
        column = _find(cells.header, name)
        return f"lower({cells.column(column)})" if column else "null::varchar"

    fulfilment, refunded = cell("Fulfillment Status"), cell("Refunded Amount")
    expressions = {
        "is_in_full": f"case {fulfilment} when 'fulfilled' then 'yes' when 'partial' then 'no' end",
        "order_status": f"""case
            when {fulfilment} in ('fulfilled', 'partial') or {cell("Fulfilled at")} is not null
                then {fulfilment}
            when {cell("Financial Status")} = 'refunded'
                or ({refunded} = {cell("Total")} and regexp_matches({refunded}, '[1-9]'))
                then 'cancelled'
            else {fulfilment}
        end""",
    }
    usual = mapping(cells.header)
    return {
        field: expression
        for field, expression in expressions.items()
        if field in chosen and chosen[field] == usual.get(field)
    }


def _find(header: list[str], name: str) -> str | None:
    return next((column for column in header if reduce(column) == reduce(name)), None)
