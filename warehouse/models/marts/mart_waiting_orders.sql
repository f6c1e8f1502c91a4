-- One row per order that is waiting now.
-- model: per order, view
-- key: order_key
select
    cycles.order_key,
    dimensions.company_id,
    dimensions.order_id,
    dimensions.client_name,
    dimensions.site_name,
    dimensions.carrier,
    stage_name(cycles.stage_no) as stage,
    cycles.stage_instant::timestamp as waiting_since,
    cycles.age_hrs,
    coalesce('overdue' in (outcomes.ship_outcome, outcomes.delivery_outcome), false) as is_overdue,
    cycles.stage_instant
from int_order_cycles as cycles
inner join mart_order_dimensions as dimensions on cycles.order_key = dimensions.order_key
left join int_order_verdicts as outcomes on cycles.order_key = outcomes.order_key
where cycles.is_waiting
