-- One row per position with a promotion: by what share the past ones raised sales. They are those
-- of its product in all shops, or else of its category, or else of its organization, as soon as 20
-- units would have sold without them.
-- model: global, stored
-- key: position_key
-- needs: src_promotions
with promoted as (
    select distinct position_key from int_promotion_days
),

levels as (
    select
        position_key, weeks_ago,
        per_day(sum(sold) over around, sum(usual_days) over around) as usual_a_day
    from int_demand_weeks
    semi join promoted using (position_key)
    window around as (
        partition by position_key order by weeks_ago rows between 8 preceding and 8 following
    )
),

-- A promotion that found no stock says nothing of its pull.
periods as (
    select
        past.position_key, past.first_day, past.last_day, promoted_days,
        (end_day - past.last_day) // 7 as weeks_ago
    from int_past_promotions as past
    inner join int_selling_times using (position_key)
    anti join int_unusual_days as unusual
        on
            past.position_key = unusual.position_key and cause = 'unknown'
            and past.first_day <= unusual.last_day and past.last_day >= unusual.first_day
    where is_left_out and past.last_day <= end_day
),

sales as (
    select position_key, total_from as first_day, total_to as last_day, sum(quantity) as sold
    from int_sales_days
    semi join promoted using (position_key)
    group by all
),

-- All that a week's total has above the usual is put down to its days with a promotion.
effects as (
    select
        position_key,
        sum(coalesce(sold, 0) - usual_a_day * (last_day - first_day + 1)) as extra_units,
        sum(usual_a_day * promoted_days) as usual_units
    from periods
    inner join levels using (position_key, weeks_ago)
    left join sales using (position_key, first_day, last_day)
    group by position_key
),

pooled as (
    select
        position_key, organization_id,
        case
            when sum(usual_units) over product >= 20
                then sum(extra_units) over product / sum(usual_units) over product
            when category_id is not null and sum(usual_units) over category >= 20
                then sum(extra_units) over category / sum(usual_units) over category
            else sum(extra_units) over everything / nullif(sum(usual_units) over everything, 0)
        end as uplift
    from promoted
    inner join int_positions using (position_key)
    left join stg_products using (organization_id, variant_id)
    left join effects using (position_key)
    window
        product as (partition by organization_id, variant_id),
        category as (partition by organization_id, category_id),
        everything as (partition by organization_id)
),

-- The level of these has their promotions in it already.
always_promoted as (
    select position_key from int_past_promotions
    where not is_left_out
    group by position_key
    having not bool_or(has_given_uplift)
)

select position_key, organization_id, greatest(uplift, 0) as past_uplift
from pooled
anti join always_promoted using (position_key)
where uplift is not null
