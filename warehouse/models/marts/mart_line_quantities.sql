-- One row per line of an order in `orders`: whether it got everything, if it counts for that.
-- model: per order, view
-- key: line_key
select
    lines.*,
    due_date,
    due_month,
    promise_basis,
    outcome as order_outcome,
    lines.needs_shipping and not is_cancelled as is_to_ship,
    counts_for_fill and is_to_ship and lines.units_ordered is not null as is_in_fill,
    if(is_in_fill, greatest(lines.units_ordered, 0), null) as units_due,
    if(is_in_fill, units_short(lines.units_ordered, units_picked), null) as units_short,
    if(is_in_fill, is_enough(lines.units_ordered, units_picked, short_pct), null) as got_enough
from stg_lines as lines
inner join int_order_verdicts using (order_key)
inner join mart_client_terms as terms on lines.terms_key = terms.terms_key
