-- One row per position and day, or total of a week or a month, with a one-off bulk sale or with
-- a large return after one.
-- model: global, stored
-- key: position_key, first_day, last_day
-- needs: src_stock_snapshot
with large as materialized (
    select
        *,
        count(*) filter (units > 0) over (partition by organization_id, first_day, last_day)
            as busy_positions
    from int_large_sales
),

candidates as (
    select large.*
    from large
    left join int_season_groups using (position_key, organization_id)
    where
        is_far_above and units > 0
        -- A peak of the whole business is for the season to learn, where there is one.
        and (group_no is null or busy_positions < greatest(5, selling_positions / 5))
),

recurring as (
    select own.position_key, own.first_day, own.last_day
    from candidates as own
    inner join large as other
        on
            own.position_key = other.position_key
            and other.units between own.units / 3 and own.units * 3
            -- One order may be sent over a few days.
            and abs(own.first_day - other.first_day) between 3 and 380
    group by own.position_key, own.first_day, own.last_day
    -- Three in a year, two in a quarter, or one in each year at the same time.
    having count(*) >= 2 or bool_or(abs(own.first_day - other.first_day) not between 101 and 349)
),

one_offs as (
    select position_key, organization_id, first_day, last_day, units from candidates
    anti join recurring using (position_key, first_day, last_day)
)

select * from one_offs
union all
-- Without its sale, such a return would wipe out the usual demand.
select position_key, organization_id, first_day, last_day, units
from large
where units < 0 and exists (
    select 1 from one_offs
    where one_offs.position_key = large.position_key and one_offs.first_day < large.first_day
)
