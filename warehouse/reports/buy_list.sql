-- The report buy for every product, also those that are not needed, skipped or beyond the budget.
select * from draft_lines
