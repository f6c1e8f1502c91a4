-- Service level. Every rate is computed from orders or lines, never from other rates.
select
    segment,
    count(*) as orders,
    count(*) filter (outcome = 'on_time') as on_time,
    count(*) filter (outcome = 'late') as late,
    count(*) filter (outcome = 'overdue') as overdue,
    count(*) filter (outcome = 'pending') as pending,
    count(*) filter (outcome = 'cancelled') as cancelled,
    count(*) filter (outcome = 'unknown') as unknown,
    on_time_rate(outcome) as on_time_pct,
    rate(is_in_full) as in_full_pct,
    rate(is_otif) as otif_pct,
    pct(
        sum(full_lines) filter (counts_for_fill), sum(quantity_lines) filter (counts_for_fill)
    ) as line_fill_pct,
    100 - pct(
        sum(units_short) filter (counts_for_fill), sum(units_ordered) filter (counts_for_fill)
    ) as unit_fill_pct,
    pct(sum(accurate_lines), sum(checked_lines)) as line_accuracy_pct,
    sum(pick_time_sec) / nullif(sum(timed_lines), 0) as avg_pick_time_sec,
    on_time_rate(ship_outcome) as shipped_on_time_pct,
    on_time_rate(delivery_outcome) as delivered_on_time_pct,
    count(*) filter (is_promise_moved and outcome <> 'cancelled') as promises_moved,
    avg(targets.otif_target_pct) as otif_target_pct,
    otif_pct - avg(targets.otif_target_pct) as otif_gap_pts,
    avg(targets.on_time_target_pct) as on_time_target_pct,
    avg(targets.in_full_target_pct) as in_full_target_pct,
    count(*) filter (is_judged(outcome)) as judged_orders,
    count(is_in_full) as in_full_judged_orders,
    count(is_otif) as otif_judged_orders,
    judged_orders - on_time as not_on_time,
    count(*) filter (not is_otif) as not_otif,
    count(*) filter (delivery_outcome in ('late', 'overdue')) as late_deliveries,
    count(*) filter (
        delivery_outcome in ('late', 'overdue') and ship_outcome in ('late', 'overdue')
    ) as left_late,
    if(is_mostly_otif(is_otif, outcome), 'otif', 'on_time') as leading_measure,
    count(*) filter (outcome = 'early') as early,
    count(*) filter (has_missed) as missed_orders,
    count(excuses.order_key) as excused,
    net_rate(is_met(false, is_otif, outcome), is_excused) as net_on_time_pct,
    net_rate(is_otif, is_excused) as net_otif_pct,
    net_rate(is_in_full, is_excused) as net_in_full_pct
from selected
inner join mart_client_targets as targets using (client_id)
left join (
    select order_key, is_excused from mart_miss_reasons
    where is_excused
) as excuses using (order_key)
group by segment
