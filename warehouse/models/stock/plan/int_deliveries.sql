-- One row per position and delivery that it is waiting for. A count's units on order may be those
-- of the orders that were placed before it, so only what it has beyond those adds to them. A list
-- loses what has been counted or cancelled since.
-- model: global, stored
-- key: none
-- needs: src_stock_snapshot
with repeats as (
    select organization_id, variant_id, 'count' as source, quantity from int_placed_deliveries
    where is_known_to_count
    union all
    select
        organization_id, variant_id,
        'count' as source, units_ordered - units_received as quantity
    from int_purchase_lines
    where cancelled_on >= latest_count and unknown_until < latest_count
    union all
    select organization_id, variant_id, 'list' as source, outdated_qty as quantity
    from int_purchase_matches
),

repeated as (
    select organization_id, variant_id, source, sum(quantity) as repeated_qty from repeats
    group by organization_id, variant_id, source
),

reported as (
    select
        * exclude (repeated_qty, quantity, source, added_at, ordered_on),
        if(
            repeated_qty > 0,
            round(quantity * clamped(1 - repeated_qty / sum(quantity) over same_source), 4),
            quantity
        ) as quantity
    from int_reported_deliveries
    left join repeated using (organization_id, variant_id, source)
    window same_source as (partition by organization_id, variant_id, source)
)

select * from reported
where quantity > 0
union all by name
select * exclude (units, is_known_to_count) from int_placed_deliveries
where quantity > 0
