"""Suggests a dataset and a mapping from a file's header, tested against its values.

A doubtful column is left unmapped or marked as unsure: a missing field shows as empty, and a wrong
one as a wrong number.
"""
