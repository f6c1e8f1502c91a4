"""Which way an order's goods travel."""

from enum import StrEnum, auto


class Direction(StrEnum):
    """Each direction has its own order numbers, its own Now and its own build of the models."""

    # To a customer.
    OUTBOUND = auto()
    # From a supplier.
    INBOUND = auto()
