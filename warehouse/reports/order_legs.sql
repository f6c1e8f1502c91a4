-- Each order's stage times, and the one that it waits in, beside the median of its client's orders
-- that began such a stage in the same month or the months on either side.
with own as materialized (
    select
        segment, company_id, order_id, client_id, from_stage, to_stage, hours,
        date_trunc('month', started_on) as in_month
    from selected
),

kinds as (
    select distinct client_id, from_stage, to_stage, in_month from own
),

usual as (
    select
        kinds.*,
        median(legs.hours) as usual_hrs,
        mode(legs.to_stage order by legs.to_stage) as usual_to_stage
    from kinds
    inner join mart_order_legs as legs
        on
            kinds.client_id = legs.client_id and kinds.from_stage = legs.from_stage
            and coalesce(kinds.to_stage, legs.to_stage) = legs.to_stage
            and legs.started_on >= kinds.in_month - interval 1 month
            and legs.started_on < kinds.in_month + interval 2 month
    group by kinds.client_id, kinds.from_stage, kinds.to_stage, kinds.in_month
    having count(*) > 5
)

select
    segment, company_id, order_id, own.from_stage,
    coalesce(own.to_stage, usual_to_stage) as to_stage,
    own.to_stage is null as is_waiting,
    hours as leg_hrs,
    usual_hrs,
    hours - usual_hrs as excess_hrs
from own
left join usual
    on
        own.client_id = usual.client_id and own.from_stage = usual.from_stage
        and own.in_month = usual.in_month and own.to_stage is not distinct from usual.to_stage
