-- One row per row of each organization's latest list of incoming stock, with what is still to come.
-- model: global, view
-- key: none
select * exclude (is_current, is_cancelled, is_finished) from stg_incoming_lists
where is_current
