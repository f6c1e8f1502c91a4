-- Each product's need over all shops, raised to its minimum and to whole packs, and what the
-- draft's edits make of that. A typed quantity lapses once the need that it was typed for is gone.
with positions as (
    select
        *,
        daily_demand > 0 and status <> 'to_confirm' as is_selling,
        max(plan_day) over (partition by segment, organization_id, variant_id) as counted_on
    from selected
),

-- The plan starts at the count and the order starts today. A shop that would fall below its safety
-- stock in the days between cannot wait for the next review, and is brought to its target too.
seen_from_today as (
    select
        segment, organization_id, variant_id, restock_qty, was_just_ordered,
        status in ('stocked_out', 'at_risk', 'reorder') as was_short,
        coalesce(on_order_qty, 0) as coming,
        coalesce(safety_stock, 0) as safety,
        coalesce(target, 0) - free_stock - coming as lacking,
        order_day(today, counted_on) - counted_on as days_ago,
        daily_demand * (days_ago + lead_days + review_days) as demand_to_bridge,
        status = 'ok' and is_selling and days_ago > 0 and lacking > 0
        and units_for(safety + demand_to_bridge - free_stock - coming, safety) > 0 as is_due,
        greatest(
            if(is_hub or status in ('aged', 'excess'), -lacking, least(coming, -lacking)), 0
        ) as spare
    from positions
    cross join today
    cross join set_stock
),

become_due as (
    select
        segment, organization_id, variant_id,
        -- The shops that were short at the count have first call on what others can spare.
        if(
            sum(restock_qty) > 0, 0,
            greatest(sum(spare) - sum(if(was_short, greatest(lacking, 0), 0)), 0)
        ) as left_to_spare,
        greatest(whole_units(sum(lacking) filter (is_due) - left_to_spare), 0) as newly_due_qty
    from seen_from_today
    group by segment, organization_id, variant_id
    -- An order is shared out by demand, so the shop that it was for might still seem due.
    having not bool_or(was_just_ordered)
),

products as (
    select
        segment, organization_id, supplier_id, variant_id,
        any_value(product_name) as product_name,
        coalesce(measure(restock_qty), 0) as needed_at_count,
        any_value(pack_size) as pack_size,
        any_value(min_order_qty) as min_order_qty,
        any_value(unit_cost) as unit_cost,
        any_value(currency) as currency,
        max(plan_day) as snapshot_date,
        max(plan_day + ceil(lead_days)::integer) as arrival_date,
        count(*) filter (restock_qty > 0) as positions,
        max(restock_score) as restock_score,
        sum(restock_value) as restock_value,
        sum(current_stock) as current_stock,
        sum(on_order_qty) as on_order_qty,
        min(stockout_date) as stockout_date,
        sum(daily_demand) as demand_a_day,
        sum(usable_stock) / nullif(demand_a_day, 0) as days_of_cover,
        sum(greatest(target - available, 0)) filter (is_selling and not is_hub) as below_target,
        sum(available) / nullif(demand_a_day, 0) - max(lead_days) as days_until_due,
        first(shop_id order by restock_score desc, stockout_date asc, shop_id asc) as shop_id,
        count(*) > 1 as has_several_shops,
        first(reason order by restock_score desc, stockout_date asc, shop_id asc) as shop_reason
    from positions
    group by segment, organization_id, supplier_id, variant_id
),

dated as (
    select
        products.*,
        order_day(today, snapshot_date) as order_date,
        order_date - snapshot_date as days_since_count,
        (needed_at_count + coalesce(newly_due_qty, 0))::bigint as needed_qty,
        -- An edit is for the whole product, and not for each of its groups.
        count(*) over (partition by organization_id, variant_id) = 1 as is_whole
    from products
    left join become_due using (segment, organization_id, variant_id)
    cross join today
),

edits as (
    select
        organization_id, variant_id,
        max(edited_qty) filter (edit_kind = 'quantity') as typed_qty,
        max(edited_qty) filter (edit_kind = 'budget') as budget_qty,
        max(lapses_on) filter (edit_kind = 'skip') as skipped_until
    from draft_edits
    inner join dated using (organization_id, variant_id)
    where is_whole and (lapses_on <= order_date) is not true and (needed_qty > 0 or not was_needed)
    group by organization_id, variant_id
)

select
    *,
    if(needed_qty > 0, in_whole_packs(greatest(needed_qty, min_order_qty), pack_size), 0)
        as proposed_qty,
    if(skipped_until is null, coalesce(typed_qty, proposed_qty), 0) as wanted_qty,
    case
        when below_target > 0 and needed_qty = 0 and typed_qty is null and skipped_until is null
            then in_whole_packs(greatest(whole_units(below_target), min_order_qty), pack_size)
    end as early_qty
from dated
left join edits using (organization_id, variant_id)
