"""SQL for the cell in which a row holds one of the user's own amounts.

An amount is merged as any custom column is, so its cell is text. That is a list of entries, each
written as `value|currency|kind|part;`. Merging adds the import's position as a fifth piece. The
model `stg_order_amounts` makes each order's amount of them.

  value      empty on a row that has none, although another row of its order has
  currency   empty where it is the order's
  kind       see `Kind`
  part       the same for two entries that tell of one line, delivery or invoice
"""

from enum import StrEnum, auto

from etl.store.records import Import
from warehouse.metrics.dimensions import UNKNOWN


class Kind(StrEnum):
    # The amount of the whole order.
    WHOLE = auto()
    # That of a line or a delivery, which adds to the others.
    PART = auto()
    # No file has shown yet which of the two it is.
    EITHER = auto()
    # What one invoice charges for the order. It outranks the others.
    INVOICED = auto()


def entry(value: str, currency: str, kind: Kind, part: str = "''") -> str:
    return f"concat({value}, '|', {currency}, '|{kind}|', {part}, ';')"


def joined(cell: str) -> str:
    """An aggregate with the entries of all rows."""
    return (
        f"string_agg(distinct nullif({cell}, '{UNKNOWN}'), '' order by nullif({cell}, '{UNKNOWN}'))"
    )


def of_whole_order(cell: str) -> str:
    """An aggregate with what the rows of one order say of all of it."""
    return f"min({cell}) filter (contains({cell}, '|{Kind.WHOLE}|'))"


def is_invoiced(cell: str) -> str:
    return f"coalesce(contains({cell}, '|{Kind.INVOICED}|'), false)"


def of_other_invoices(old: str, new: str) -> str:
    """The entries that stay beside a new invoice's. Only its number tells it from one of them."""
    stored, given = (f"regexp_extract_all({cell}, '[^;]+;')" for cell in (old, new))
    numbers = f"[split_part(given, '|', 4) for given in {given}]"
    is_other = f"""{is_invoiced("stored")} and split_part(stored, '|', 4) <> ''
        and not list_has_any({numbers}, [split_part(stored, '|', 4), ''])"""
    return f"array_to_string([stored for stored in {stored} if {is_other}], '')"


def with_position(cell: str, record: Import) -> str:
    """The cell as it is merged. An older export's entries count as given before all others."""
    is_older = record.precedence is not None and record.precedence.is_older
    return f"replace({cell}, ';', '|{-record.position if is_older else record.position};')"


def position_in(cell: str) -> str:
    """The position of the import that gave a merged cell's last entry."""
    return rf"try_cast(regexp_extract({cell}, '(\d+);$', 1) as integer)"


def values_in(cell: str) -> str:
    """A cell's values alone, as in `12.5 + 3`."""
    return rf"nullif(trim(regexp_replace({cell}, '\.?0*\|[^;]*;', ' + ', 'g'), ' +'), '')"
