-- One row per time that a position drops out of counts which have no rows of zero, and would have
-- sold out by the last of them. Such counts leave out what is at zero.
-- model: global, stored
-- key: position_key, first_day
-- needs: src_stock_snapshot
with dropped as (
    select
        position_key, counts.organization_id, shop_id, sellable_stock, days_of_supply,
        counts.snapshot_date as counted_on,
        next_count
    from int_counts as counts
    inner join int_positions using (position_key, organization_id)
    inner join int_shop_counts using (organization_id, shop_id, snapshot_date)
    where not next_has_zero_rows
),

absences as (
    select dropped.*, again.snapshot_date as counted_again_on
    from dropped
    asof left join (
        select position_key, snapshot_date from int_counts
        semi join dropped using (position_key)
    ) as again on dropped.position_key = again.position_key and counted_on < again.snapshot_date
    where again.snapshot_date is null or again.snapshot_date > next_count
),

with_ends as (
    select absences.*, lacking.snapshot_date as last_lacking_count
    from absences
    asof inner join int_shop_counts as lacking
        on
            absences.organization_id = lacking.organization_id
            and absences.shop_id = lacking.shop_id
            and coalesce(counted_again_on, date '9999-01-01') > lacking.snapshot_date
),

demand as (
    select
        with_ends.*,
        sum(quantity) filter (sold_on > counted_on) as sold_since,
        sum(quantity) filter (sold_on <= counted_on)
        / any_value(least(counted_on - spans.first_day + 1, 28)) as sold_a_day
    from with_ends
    left join (select organization_id, first_day from int_sales_spans) as spans
        using (organization_id)
    left join int_sales_days as sales
        on
            with_ends.position_key = sales.position_key
            and sold_on between counted_on - 27 and last_lacking_count
    group by all
)

select
    position_key,
    organization_id,
    next_count as first_day,
    counted_again_on
from demand
where
    sellable_stock <= round(greatest(
        0,
        sold_since,
        coalesce(sold_a_day, sellable_stock / nullif(days_of_supply, 0))
        * (last_lacking_count - counted_on)
    ), 6)
