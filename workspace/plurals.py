"""A number with its noun, for every message that counts something."""


def counted(amount: float, noun: str) -> str:
    """`counted(1200, "row")` is `1,200 rows`."""
    return f"{amount:,.0f} {noun}" if amount == 1 else f"{amount:,.0f} {noun}s"
