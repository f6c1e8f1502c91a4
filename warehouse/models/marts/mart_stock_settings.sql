-- One row: the settings that a projection goes by.
-- model: global, view
-- key: one row
select is_lost, review_days, cover_days from set_stock
