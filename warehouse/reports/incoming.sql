-- The deliveries that positions are waiting for: from files, and orders that were marked as placed.
select * exclude (position_key, after_days) from selected
