-- Each product as the draft has it, within a budget if there is one.
select
    segment, organization_id, supplier_id, variant_id, product_name, needed_qty,
    if(
        getvariable('budget') is null,
        least(wanted_qty, budget_qty), coalesce(affordable_qty, wanted_qty)
    )::double as order_qty,
    pack_size, unit_cost,
    line_cost(order_qty, unit_cost) as cost,
    currency, arrival_date, min_order_qty, snapshot_date, positions, proposed_qty,
    line_cost(proposed_qty, unit_cost) as proposed_cost,
    wanted_qty - order_qty as given_up_qty,
    typed_qty, skipped_until, restock_score, restock_value, stockout_date, current_stock,
    days_of_cover, on_order_qty, order_date,
    order_date + (arrival_date - snapshot_date)::integer as expected_date,
    if(demand_a_day > 0, early_qty, null) as early_qty,
    days_until_due, shop_id,
    round(order_qty / nullif(demand_a_day, 0), 1) as days_bought,
    concat_ws(
        ' ',
        case
            when order_qty > needed_qty and days_bought > excess_days
                then printf('%s would last %s.', exact_units(order_qty), time_in_words(days_bought))
        end,
        if(has_several_shops, regexp_replace(shop_id, '^(\d+)$', 'Shop \1') || ':', null),
        shop_reason,
        case
            when positions > 1
                then printf('%d shops need %d in all.', positions, needed_at_count::bigint)
        end,
        case
            when needed_qty > needed_at_count
                then printf(
                    'Since the count, %s ago, %d have become due%s.',
                    time_in_words(days_since_count), needed_qty - needed_at_count::bigint,
                    if(has_several_shops, ' over all shops', '')
                )
        end,
        case
            when needed_qty < min_order_qty and needed_qty > 0
                then 'The minimum is ' || exact_units(min_order_qty) || '.'
        end,
        case
            when greatest(needed_qty, min_order_qty) < proposed_qty
                then printf(
                    'In packs of %s, that is %s.', exact_units(pack_size), exact_units(proposed_qty)
                )
        end
    ) as reason
from buy_lines
cross join set_stock
left join within_budget using (segment, organization_id, variant_id)
