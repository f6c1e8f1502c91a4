"""Several of something in words, for every message that counts or lists."""


def counted(amount: float, noun: str) -> str:
    """Writes a number with its noun: `counted(1200, "row")` is `1,200 rows`."""
    return f"{amount:,.0f} {noun}" if amount == 1 else f"{amount:,.0f} {noun}s"


def some(names: list[str], most: int) -> str:
    """Lists the first few names: `some(["a", "b", "c"], 2)` is `a, b and more`."""
    named = ", ".join(names[:most])
    return f"{named} and more" if len(names) > most else named
