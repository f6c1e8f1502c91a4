"""A short name for what something is made from, by which it can be cached."""

import hashlib


def fingerprint_of(*parts: object) -> str:
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:24]
