-- One row per line that has dates of its own: how its promises turned out.
-- model: per order, stored
-- key: line_key
-- needs: src_order_lines or src_receipts
select
    order_key,
    client_id,
    line_key,
    ship_outcome,
    delivery_outcome,
    ship_promise,
    delivery_promise
from int_judged_commitments
where line_key is not null
