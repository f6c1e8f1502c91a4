-- One row per thing that is judged: the promises that its terms go by, with and without grace.
-- model: per order, view
-- key: none
with by_terms as (
    select
        int_commitments.*,
        grace_days,
        early_days,
        coalesce(if(promise = 'first', first_ship_promise, null), latest_ship_promise)
            as ship_promise,
        coalesce(if(promise = 'first', first_delivery_promise, null), latest_delivery_promise)
            as delivery_promise,
        has_sla and (promise = 'latest' or first_ship_promise is null) as is_by_sla,
        if(is_by_sla, sla_overnight_sec, 0) as overnight_sec
    from int_commitments
    inner join int_client_terms using (client_id)
)

select
    *,
    if(needs_shipping, with_night(with_grace(ship_promise, grace_days), overnight_sec), null)
        as ship_deadline,
    if(needs_shipping, with_grace(delivery_promise, grace_days), null) as delivery_deadline
from by_terms
