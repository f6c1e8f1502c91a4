-- One row per client and step that its orders pass through.
-- model: per part, stored
-- key: client_id, state
select distinct client_id, state from int_steps
order by client_id, state
