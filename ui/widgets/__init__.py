"""The cards, charts, tables, choices and forms that pages share."""
