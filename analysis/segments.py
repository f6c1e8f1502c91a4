"""The dimensions that orders can be split and filtered by, and the names of their values."""

from analysis import vocabulary, words
from analysis.query_context import QueryContext
from warehouse import filter_values
from warehouse.metrics.dimensions import NAMES, Level

LEADING = ("client_id", "site_id", "carrier", "organization_id", "shop_id")


def _at(context: QueryContext, *levels: Level) -> list[str]:
    """Lists the dimensions at these levels: the most used, the user's own, then the rest."""
    known = context.gateway.dimensions
    names = [name for name in known if known[name].levels & set(levels) and name not in NAMES]
    party = vocabulary.of(context).party
    return sorted(
        names, key=lambda name: (name != party, name not in LEADING, not known[name].is_kept)
    )


def of_orders(context: QueryContext) -> list[str]:
    return _at(context, Level.ORDER)


def order_filters(context: QueryContext) -> list[str]:
    return _at(context, Level.ORDER, Level.LINE, Level.PRODUCT, Level.STEP)


def stock_filters(context: QueryContext) -> list[str]:
    return _at(context, Level.POSITION)


def values(context: QueryContext, dimension: str, is_of_stock: bool = False) -> dict[str, str]:
    """The values that the user may see, each with its name."""
    return filter_values.of(context.gateway, dimension, is_of_stock)


def is_offered(context: QueryContext, dimension: str, is_of_stock: bool) -> bool:
    """Whether a dimension is worth a filter in the sidebar."""
    known = context.gateway.dimensions[dimension]
    return known.is_offered and len(values(context, dimension, is_of_stock)) > 1


def available(context: QueryContext) -> list[str]:
    """The dimensions in which the orders differ, and which could explain how they turned out."""
    known = context.gateway.dimensions
    return [
        name
        for name in of_orders(context)
        # Whether one of the user's columns follows from the outcome is only a guess.
        if (known[name].is_kept or not known[name].follows_outcome)
        and len(values(context, name)) > 1
    ]


def of_lines(context: QueryContext) -> list[str]:
    """The dimensions in which lines differ, the product first."""
    names = sorted(_at(context, Level.LINE, Level.PRODUCT), key=lambda name: name != "variant_id")
    return [name for name in names if len(values(context, name)) > 1]


def label(context: QueryContext, dimension: str) -> str:
    return context.gateway.dimensions[dimension].label


def name_of(context: QueryContext, dimension: str, value: str, is_of_stock: bool = False) -> str:
    name = values(context, dimension, is_of_stock).get(value, value)
    return words.in_column(context.gateway.dimensions[dimension], name)


def described(context: QueryContext, dimension: str, value: str) -> str:
    """Names a value with its dimension, as in `Site: Leipzig`."""
    return f"{label(context, dimension)}: {name_of(context, dimension, value)}"


def in_a_sentence(context: QueryContext, dimension: str, value: str) -> str:
    """Names a value within a sentence.

    A client, site or carrier is known by its name. `Yes` or `7` needs its column's.
    """
    name = name_of(context, dimension, value)
    is_known = dimension in (*LEADING, vocabulary.of(context).party)
    return name if is_known else f"{name} ({label(context, dimension)})"


def with_name(context: QueryContext, dimension: str) -> tuple[str, ...]:
    """Returns the columns to group by: the dimension, and its name if it is an id.

    Clients, sites and products are grouped by id, and have their name beside it.
    """
    named_by = context.gateway.dimensions[dimension].named_by
    return (dimension, named_by) if named_by else (dimension,)


def naming(context: QueryContext, dimension: str) -> tuple[str, ...]:
    """The columns that tell a dimension's values apart: the name, and the id if needed."""
    named_by = context.gateway.dimensions[dimension].named_by
    if not named_by:
        return (dimension,)
    is_unique = len(values(context, named_by)) == len(values(context, dimension))
    return (named_by,) if is_unique else (named_by, dimension)
