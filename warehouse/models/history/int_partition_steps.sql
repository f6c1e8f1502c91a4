-- One row per client and step that its orders pass through.
-- model: per partition, stored
-- key: client_id, state
-- needs: src_order_events
select distinct client_id, state from int_steps
order by client_id, state
