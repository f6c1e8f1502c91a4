"""The read side, and the SQL of every model, check and report."""
