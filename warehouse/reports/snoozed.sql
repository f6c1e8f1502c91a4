-- The open orders that would be on today's list, were they not snoozed.
select * exclude (is_snoozed, list_day) from selected
where is_snoozed
