"""The dimensions that orders can be split by, and the names of their values."""

from analysis.figures import Figures
from warehouse import filter_values
from warehouse.catalogue.dimensions import DIMENSIONS, ORDER_FILTERS


def values(figures: Figures, dimension: str) -> dict[str, str]:
    """The values that the user may see, each with its name."""
    return filter_values.of(figures.gateway, dimension)


def available(figures: Figures) -> list[str]:
    """The dimensions in which the orders differ."""
    return [
        name
        for name in ORDER_FILTERS
        if not DIMENSIONS[name].follows_outcome and len(values(figures, name)) > 1
    ]


def name_of(figures: Figures, dimension: str, value: str) -> str:
    return values(figures, dimension).get(value, value)


def with_name(dimension: str) -> tuple[str, ...]:
    """Clients and sites are grouped by id and shown by name, which is the last of these."""
    named_by = DIMENSIONS[dimension].named_by
    return (dimension, named_by) if named_by else (dimension,)
