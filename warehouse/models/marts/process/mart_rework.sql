-- One row per order and step that it has more than once.
-- model: per order, view
-- key: order_key, state
select order_key, ordered_on, state, repeats, extra_hrs, first_instant from int_rework
