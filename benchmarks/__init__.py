"""Measurements of speed, accuracy and robustness. `python -m benchmarks --help` lists them."""
