-- Each client's terms, and which of the two promises its orders are judged on.
with clients as (
    select
        segment,
        client_id,
        count(*) as orders,
        count(*) filter (promise_basis in ('ship', 'sla')) as judged_on_shipping,
        count(*) filter (promise_basis = 'delivery') as judged_on_delivery
    from selected
    group by segment, client_id
)

select
    segment,
    mart_client_terms.*,
    orders,
    judged_on_shipping,
    judged_on_delivery
from clients
inner join mart_client_terms using (client_id)
