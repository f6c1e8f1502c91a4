-- One row per client and step that its orders pass through.
-- model: global, stored
-- key: client_id, state
-- needs: src_order_events
select distinct client_id, state from int_part_steps
order by client_id, state
