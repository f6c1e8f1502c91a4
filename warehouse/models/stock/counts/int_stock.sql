-- One row per position and day counted, for the 90 days up to its organization's latest count.
-- model: global, view
-- key: position_key, snapshot_date
select * from int_counts
where is_recent
