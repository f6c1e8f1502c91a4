-- One row per order, also one that only events tell of: everything on the Order page's top half.
-- model: per order, view
-- key: order_key
select
    order_key,
    dimensions.* exclude (order_key, supplier_id),
    outcomes.due_date,
    outcomes.days_late,
    outcomes.promised_date,
    outcomes.promised_delivery_date,
    outcomes.ship_outcome,
    outcomes.delivery_outcome,
    outcomes.is_in_full,
    outcomes.is_promise_moved,
    outcomes.order_status,
    outcomes.order_value,
    outcomes.currency,
    stages.placed_at::timestamp as order_date,
    stages.picked_at::timestamp as picked_at,
    stages.packed_at::timestamp as packed_at,
    stages.shipped_at::timestamp as ship_date,
    stages.delivered_at::timestamp as delivered_date,
    cycles.placed_to_shipped_sec / 3600 as ship_hrs,
    cycles.placed_to_delivered_sec / 3600 as delivery_hrs,
    outcomes.has_missed,
    reasons.miss_reason,
    reasons.party,
    reasons.is_excused,
    reasons.reason_source,
    notes.hand_reason,
    notes.note,
    notes.owner,
    notes.snoozed_until,
    cycles.placed_instant
from mart_order_dimensions as dimensions
inner join int_order_stages as stages using (order_key)
left join mart_service as outcomes using (order_key)
left join int_order_cycles as cycles using (order_key)
left join mart_miss_reasons as reasons using (order_key)
left join mart_order_notes as notes using (order_key)
