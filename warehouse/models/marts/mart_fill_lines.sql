-- One row per line that counts in the fill rates.
-- model: per order, view
-- key: none
select
    lines.order_key,
    lines.client_id,
    verdicts.due_date,
    coalesce(lines.variant_id, 'unknown') as variant_id,
    greatest(lines.units_ordered, 0) as units_ordered,
    units_short(lines.units_ordered, lines.units_picked) as units_short,
    is_enough(lines.units_ordered, lines.units_picked, terms.short_pct) as got_enough,
    columns('^kept_')
from stg_lines as lines
inner join int_order_verdicts as verdicts on lines.order_key = verdicts.order_key
inner join mart_client_terms as terms on lines.client_id = terms.client_id
where
    verdicts.counts_for_fill
    and lines.needs_shipping and not lines.is_cancelled
    and lines.units_ordered is not null
