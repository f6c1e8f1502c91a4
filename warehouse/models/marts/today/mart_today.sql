-- One row per open order that needs someone, snoozed or not.
-- model: per order, view
-- key: order_key
with dated as (
    select
        int_open_orders.*,
        now_at::date as now_day,
        today.today as calendar_day,
        -- Last night's export, or Friday's on a Monday, is read for the day that it is now.
        if(as_of is null and calendar_day - now_day between 0 and 3, calendar_day, now_day)
            as list_day
    from int_open_orders
    inner join int_client_now using (client_key)
    cross join int_clock
    cross join today
),

with_needs as (
    select
        dated.*,
        risks.late_risk,
        case
            when is_overdue then 'overdue'
            when last_day < list_day then 'was_due'
            when needed_by <= list_day then 'due_today'
            when is_likely(risks.late_risk) then 'likely_to_miss'
        end as need
    from dated
    left join mart_at_risk as risks using (order_key)
    where need is not null
)

select
    order_key,
    dimensions.company_id,
    dimensions.order_id,
    dimensions.client_id,
    dimensions.client_name,
    dimensions.site_name,
    dimensions.carrier,
    need,
    next_step,
    needed_by,
    if(is_overdue, null, nullif(last_day, needed_by)) as grace_until,
    coalesce(savable_until >= list_day, false) and not is_not_on_time(with_needs.outcome)
        as can_be_saved,
    with_needs.outcome,
    due_date,
    late_risk,
    stage_name(stage_no) as stage,
    reasons.miss_reason,
    notes.owner,
    notes.note,
    notes.snoozed_until,
    case
        when snoozed_until is null or snoozed_until <= now_day then false
        -- A day that was already past when it was chosen is meant in the time of an old export.
        else snoozed_until > calendar_day or snoozed_until < snoozed_on
    end as is_snoozed,
    list_day
from with_needs
inner join mart_open_dimensions as dimensions using (order_key)
left join mart_miss_reasons as reasons using (order_key)
left join mart_order_notes as notes using (order_key)
