"""Keeps an import of orders or lines from undoing what is newer.

`candidates` finds the stored imports whose values it may have to leave alone, `comparison` holds
its values against theirs, `verdicts` has the rules, and `retained` puts the values that stay into
its rows before they are merged. So an import is stored as it came, and removing a newer one brings
its values out.
"""
