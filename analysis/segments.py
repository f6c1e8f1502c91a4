"""The dimensions that orders can be split and filtered by, and the names of their values."""

from analysis import words
from analysis.figures import Figures
from warehouse import filter_values
from warehouse.metrics.dimensions import NAMES, Level

LEADING = ("client_id", "site_id", "carrier", "organization_id", "shop_id")


def _at(figures: Figures, *levels: Level) -> list[str]:
    """Lists the dimensions at these levels: the most used, the user's own, then the rest."""
    known = figures.gateway.dimensions
    names = [name for name in known if known[name].levels & set(levels) and name not in NAMES]
    return sorted(names, key=lambda name: (name not in LEADING, not known[name].is_kept))


def order_filters(figures: Figures) -> list[str]:
    return _at(figures, Level.ORDER, Level.LINE, Level.PRODUCT, Level.STEP)


def stock_filters(figures: Figures) -> list[str]:
    return _at(figures, Level.POSITION)


def values(figures: Figures, dimension: str, is_of_stock: bool = False) -> dict[str, str]:
    """The values that the user may see, each with its name."""
    return filter_values.of(figures.gateway, dimension, is_of_stock)


def is_offered(figures: Figures, dimension: str, is_of_stock: bool) -> bool:
    """Whether a dimension is worth a filter in the sidebar."""
    known = figures.gateway.dimensions[dimension]
    return known.is_offered and len(values(figures, dimension, is_of_stock)) > 1


def available(figures: Figures) -> list[str]:
    """The dimensions in which the orders differ, and which could explain how they turned out."""
    known = figures.gateway.dimensions
    return [
        name
        for name in _at(figures, Level.ORDER)
        # Whether one of the user's columns follows from the outcome is only a guess.
        if (known[name].is_kept or not known[name].follows_outcome)
        and len(values(figures, name)) > 1
    ]


def of_lines(figures: Figures) -> list[str]:
    """The dimensions in which lines differ, the product first."""
    names = sorted(_at(figures, Level.LINE, Level.PRODUCT), key=lambda name: name != "variant_id")
    return [name for name in names if len(values(figures, name)) > 1]


def label(figures: Figures, dimension: str) -> str:
    return figures.gateway.dimensions[dimension].label


def name_of(figures: Figures, dimension: str, value: str, is_of_stock: bool = False) -> str:
    name = values(figures, dimension, is_of_stock).get(value, value)
    return words.in_column(figures.gateway.dimensions[dimension], name)


def described(figures: Figures, dimension: str, value: str) -> str:
    """Names a value with its dimension, as in `Site: Leipzig`."""
    return f"{label(figures, dimension)}: {name_of(figures, dimension, value)}"


def in_a_sentence(figures: Figures, dimension: str, value: str) -> str:
    """Names a value within a sentence.

    A client, site or carrier is known by its name. `Yes` or `7` needs its column's.
    """
    name = name_of(figures, dimension, value)
    return name if dimension in LEADING else f"{name} ({label(figures, dimension)})"


def with_name(figures: Figures, dimension: str) -> tuple[str, ...]:
    """Returns the columns to group by: the dimension, and its name if it is an id.

    Clients, sites and products are grouped by id, and have their name beside it.
    """
    named_by = figures.gateway.dimensions[dimension].named_by
    return (dimension, named_by) if named_by else (dimension,)


def naming(figures: Figures, dimension: str) -> tuple[str, ...]:
    """The columns that tell a dimension's values apart: the name, and the id if needed."""
    named_by = figures.gateway.dimensions[dimension].named_by
    if not named_by:
        return (dimension,)
    is_unique = len(values(figures, named_by)) == len(values(figures, dimension))
    return (named_by,) if is_unique else (named_by, dimension)
