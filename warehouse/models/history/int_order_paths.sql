-- One row per order with steps: when they began and ended, and a number that stands for their
-- sequence.
-- model: per order, stored
-- key: order_key
-- needs: src_order_events
select
    order_key,
    client_id,
    -- Far quicker than writing each order's path out, which is then done once for each path.
    bit_xor(hash((state_no::bigint << 32) + step_no)) as path_key,
    min(ordered_on) as ordered_on,
    min(began_at) as began_at,
    max(event_at) as ended_at,
    bool_or(spans_outlier_gap) as has_outlier_gap
from int_steps
group by order_key, client_id
