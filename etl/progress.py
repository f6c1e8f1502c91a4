"""How long work says where it is: a step in words, and the share that is done."""

from collections.abc import Callable

Progress = Callable[[str, float], object]
WAITING = "Waiting for another refresh or import to finish"


def unseen(_step: str, _share: float) -> None:
    """Ignores the progress of work that nobody is watching."""
