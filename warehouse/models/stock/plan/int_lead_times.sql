-- One row per counted product with receipts of five or more orders in the last year, its own or
-- else its supplier's: the median days from order to receipt, and their spread.
-- model: global, stored
-- key: organization_id, variant_id
-- needs: int_inbound_lines or purchase_orders
with counts as (
    select organization_id, max(snapshot_date) as counted_on from int_shop_counts
    group by organization_id
),

-- Only the days that users gave are read, as the counts' receipts themselves need the lead time.
placed as (
    select
        organization_id, variant_id, supplier_id,
        -order_no as order_key, placed_on as ordered_on, 'finished' as state,
        arg_max(total_qty, change_no) as units_received,
        arg_max(on_day, change_no) as received_on
    from int_unreported_lines
    inner join purchase_changes using (order_no, variant_id)
    where change_kind = 'received'
    group by all
),

all_lines as (
    select * from int_inbound_lines
    union all by name
    select * from placed
),

lines as (
    select
        organization_id, variant_id, order_key, ordered_on, received_on, units_received, state,
        coalesce(inbound.supplier_id, products.supplier_id) as supplier_id,
        greatest(counted_on, max(now_day) over (partition by organization_id)) as last_day
    from all_lines as inbound
    inner join counts using (organization_id)
    left join stg_products as products using (organization_id, variant_id)
),

-- An order counts once for each of its products and once for its supplier, by its last receipt.
orders as (
    select
        organization_id, variant_id, supplier_id,
        max(received_on - ordered_on) as days
    from lines
    where
        received_on >= ordered_on and received_on > last_day - 365 and state <> 'cancelled'
        and (units_received = 0) is not true
    group by
        grouping sets (
            (organization_id, order_key, variant_id), (organization_id, order_key, supplier_id)
        )
),

with_medians as (
    select *, median(days) over (partition by organization_id, variant_id, supplier_id) as middle
    from orders
),

-- The mean absolute difference, as one freak order must not decide the spread.
measured as (
    select
        organization_id, variant_id, supplier_id,
        middle as measured_days,
        count(*) as measured_orders,
        as_standard_error(avg(abs(days - middle))) as measured_spread
    from with_medians
    group by organization_id, variant_id, supplier_id, middle
    having count(*) >= 5
),

last_suppliers as (
    select
        organization_id, variant_id,
        arg_max(supplier_id, (coalesce(ordered_on, date '0001-01-01'), supplier_id))
            as last_supplier_id
    from lines
    group by organization_id, variant_id
),

products as (
    select
        organization_id, variant_id, lead_time_days,
        coalesce(supplier_id, last_supplier_id) as supplier_id
    from (select distinct organization_id, variant_id from int_positions) as counted
    left join stg_products using (organization_id, variant_id)
    left join last_suppliers using (organization_id, variant_id)
),

candidates as (
    select
        organization_id, variant_id, lead_time_days, measured_days, measured_orders,
        measured_spread, false as is_supplier_median
    from products
    inner join measured using (organization_id, variant_id)
    union all
    select
        organization_id, products.variant_id, lead_time_days, measured_days, measured_orders,
        measured_spread, true as is_supplier_median
    from products
    inner join measured using (organization_id, supplier_id)
)

select
    candidates.* exclude (lead_time_days),
    -- Orders that are entered only when the goods are at the door look far too quick.
    measured_days >= coalesce(lead_time_days / 2, 1) as is_plausible
from candidates
cross join set_stock
where measures_lead_times
qualify
    row_number() over (partition by organization_id, variant_id order by is_supplier_median) = 1
