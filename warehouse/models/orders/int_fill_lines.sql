-- view
-- One row per line that counts in the fill rates.
select
    int_lines.order_key,
    int_order_outcomes.due_date,
    coalesce(int_lines.variant_id, 'unknown') as variant_id,
    greatest(int_lines.units_ordered, 0) as units_ordered,
    units_short(int_lines.units_ordered, int_lines.units_picked) as units_short
from int_lines
inner join int_order_outcomes on int_lines.order_key = int_order_outcomes.order_key
where
    int_order_outcomes.counts_for_fill
    and not int_lines.is_cancelled
    and int_lines.units_ordered is not null
