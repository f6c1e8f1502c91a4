-- One row per order whose terms set a fine. If it has missed, it has that fine before any excuse,
-- and if it is pending the fine for being late. It names no client, so limited users see no row.
-- model: per order, stored
-- key: order_key
-- needs: set_fines
with valued as (
    select
        order_key, currency, grace_days, fine_pct, fine_per_order,
        outcome = 'pending' as is_pending,
        has_missed or is_pending as is_fined,
        if(lines.order_key is null, order_value, lines.fined_value) as given_value
    from int_order_verdicts
    inner join int_client_terms using (terms_key)
    inner join set_fines using (terms_no)
    left join int_fined_lines as lines using (order_key)
)

select
    order_key, currency, grace_days, fine_pct, fine_per_order, is_pending,
    if(is_fined, if(given_value < 0, 0, given_value), null)::decimal(18, 6) as fined_value,
    if(is_fined, fine_for(fined_value, fine_pct, fine_per_order), null) as fine
from valued
