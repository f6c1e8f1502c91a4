-- One row per line that has receipts, with the columns of a merged line and what it got of them.
-- Lines with the same product are filled in the order in which they are due. A line has arrived
-- with the receipt that completes it, or else with its last.
-- model: per order, stored
-- key: arrival
-- needs: src_receipts
with counted as (
    select * from stg_receipts
    window same_match as (partition by company_id, order_id, matched_to, arrived_at is null)
    -- Beside the units ordered, exports may give a running total. Then only the latest counts.
    qualify
        (sum(units_picked) over same_match > 1.05 * max(units_ordered) over same_match) is not true
        or last_import = max(last_import) over same_match
),

totals as (
    select
        company_id, order_id, matched_to,
        min(arrived_at)::date as first_day,
        -- Rows without an arrival, as in a list of put-aways, tell of the same goods.
        greatest(
            sum(units_picked) filter (arrived_at is not null),
            sum(units_picked) filter (arrived_at is null)
        ) as units,
        units <= 0 and min(units_picked) < 0 as is_reversed,
        arg_max(put_away_at, instant(put_away_at)) filter (
            arrived_at is null or units_picked is null
        ) as listed_put_away,
        max(units_picked_import) as units_import,
        max(delivered_date_import) as arrival_import,
        max(put_away_at_import) as put_away_import
    from counted
    group by company_id, order_id, matched_to
),

own_lines as (
    select
        * exclude (batch, arrived_at, units_picked, delivered_date, put_away_at) replace (
            -- Equal rows that together got more than one asked for are lines of their own.
            if(
                sum(units_picked) over same_match > 1.05 * units_ordered and line_id is null,
                sum(units_ordered) over same_match, units_ordered
            ) as units_ordered,
            if(units_ordered is null, sum(line_value) over same_match, line_value)::decimal(18, 6)
                as line_value
        )
    from counted
    where prefix(matched_to, 'own ')
    window same_match as (partition by company_id, order_id, matched_to)
    qualify arrival = max(arrival) over same_match
),

matched_lines as (
    select *, unnest(['line ' || line_id, 'product ' || variant_id, 'order']) as matched_to
    from src_order_lines
    semi join totals using (company_id, order_id)
    where cancelled_at is null
    union all by name
    from own_lines
),

-- The line's own file may tell of units that came before the receipts begin.
open_lines as (
    select
        arrival, company_id, order_id, matched_to, units, is_reversed, promised_delivery_date,
        if(local_day(delivered_date) < first_day, greatest(units_picked, 0), 0) as earlier_units,
        units_ordered - least(earlier_units, units_ordered) as units_due
    from matched_lines
    inner join totals using (company_id, order_id, matched_to)
),

shares as (
    select
        arrival, company_id, order_id, matched_to, units, is_reversed,
        earlier_units, units_due,
        coalesce(sum(units_due) over earlier_lines, 0) as units_before,
        if(lead(arrival) over by_due_date is null, null, units_due) as most_units,
        least(units_before + units_due, units) as complete_at,
        if(units is null, null, least(greatest(units - units_before, 0), most_units)) as share
    from open_lines
    window
        by_due_date as (
            partition by company_id, order_id, matched_to
            order by instant(promised_delivery_date), arrival
        ),
        earlier_lines as (by_due_date rows between unbounded preceding and 1 preceding)
),

running as (
    select
        company_id, order_id, matched_to, delivered_date, put_away_at,
        row_number() over so_far as place,
        sum(units_picked) over so_far as units_so_far
    from counted
    where arrived_at is not null
    window so_far as (partition by company_id, order_id, matched_to order by arrived_at, arrival)
),

-- What a later receipt reverses has not arrived.
lasting as (
    select
        *,
        min(units_so_far) over (
            partition by company_id, order_id, matched_to order by place desc
        ) as lasting_units
    from running
),

received as (
    select
        shares.*,
        (units_due = 0 or (share = 0 and (units_before > 0 or is_reversed))) is not true
            as has_arrived,
        if(has_arrived, delivered_date, null) as arrived,
        if(has_arrived, put_away_at, null) as put_away
    from shares
    left join lasting using (company_id, order_id, matched_to)
    qualify row_number() over (
        partition by arrival
        order by share desc, if(lasting_units >= complete_at, place, null) asc, place desc
    ) = 1
)

select
    lines.* exclude (matched_to) replace (
        greatest(lines.units_picked, earlier_units + share) as units_picked,
        coalesce(arrived, lines.delivered_date) as delivered_date,
        coalesce(put_away, listed_put_away, lines.put_away_at) as put_away_at,
        greatest(lines.units_picked_import, units_import) as units_picked_import,
        greatest(lines.delivered_date_import, arrival_import) as delivered_date_import,
        greatest(lines.put_away_at_import, put_away_import) as put_away_at_import
    ),
    true as has_receipts
from matched_lines as lines
inner join received using (arrival, company_id, order_id, matched_to)
inner join totals using (company_id, order_id, matched_to)
