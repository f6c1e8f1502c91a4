-- One row per order on which anything was noted: the latest of each thing.
-- model: per order, view
-- key: order_key
select
    order_key,
    arg_max_null(noted_value, change_no) filter (noted_field = 'reason') as hand_reason,
    arg_max_null(noted_value, change_no) filter (noted_field = 'note') as note,
    arg_max_null(noted_value, change_no) filter (noted_field = 'owner') as owner,
    (arg_max_null(noted_value, change_no) filter (noted_field = 'snoozed_until'))::date
        as snoozed_until,
    (max(noted_at) filter (noted_field = 'snoozed_until'))::date as snoozed_on
from mart_notes
group by order_key
