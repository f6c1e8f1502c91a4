"""What runs in the workbook's own process. `reader.py` is where it starts."""
