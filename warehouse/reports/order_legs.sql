-- Each selected order's legs, and the one that it waits in, beside the median of its client's other
-- orders that began such a leg within 90 days of it. It is meant for a few orders.
with own as materialized (
    select
        segment, order_key, company_id, order_id, client_id, from_stage, to_stage, started_on, hours
    from selected
),

usual as (
    select
        own.order_key,
        own.from_stage,
        count(*) as others,
        median(legs.hours) as usual_hrs,
        mode(legs.to_stage order by legs.to_stage) as usual_to_stage
    from own
    inner join mart_order_legs as legs
        on
            own.client_id = legs.client_id and own.from_stage = legs.from_stage
            and coalesce(own.to_stage, legs.to_stage) = legs.to_stage
            and abs(own.started_on - legs.started_on) <= 90 and own.order_key <> legs.order_key
    group by all
    having others >= 5
)

select
    segment, company_id, order_id, from_stage,
    coalesce(to_stage, usual_to_stage) as to_stage,
    own.to_stage is null as is_waiting,
    hours as leg_hrs,
    usual_hrs,
    hours - usual_hrs as excess_hrs
from own
left join usual using (order_key, from_stage)
