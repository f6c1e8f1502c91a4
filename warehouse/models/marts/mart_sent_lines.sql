-- One row per line to ship of an order of which something was sent, and whether the line was.
-- model: per order, view
-- key: none
select
    order_key,
    verdicts.due_date,
    lines.variant_id,
    coalesce(
        lines.units_picked > 0,
        coalesce(lines.ship_date, lines.delivered_date) is not null
    ) as is_sent
from stg_lines as lines
inner join int_order_verdicts as verdicts using (order_key)
where
    lines.needs_shipping and not lines.is_cancelled and lines.variant_id is not null
    and verdicts.outcome not in ('cancelled', 'pending')
    and ((verdicts.counts_for_fill and verdicts.units > 0) or verdicts.has_dated_line)
