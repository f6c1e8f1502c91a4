"""A short name for what something is made from, by which it can be cached."""

import hashlib
from functools import lru_cache
from itertools import accumulate


def fingerprint_of(*parts: object) -> str:
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:24]


@lru_cache(maxsize=50)
def running_fingerprints(start: str, links: tuple[object, ...]) -> tuple[str, ...]:
    """The start, then a fingerprint for it with the first link, with the first two, and so on."""
    return tuple(accumulate(links, fingerprint_of, initial=start))
