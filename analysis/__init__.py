"""What the figures mean: findings, headlines, rankings and chart data, as plain values.

A page, the command line or a document renders them. Nothing here knows how.
"""
