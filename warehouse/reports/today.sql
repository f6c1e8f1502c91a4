-- The open orders that need someone, apart from the snoozed ones.
select * exclude (snoozed_until, is_snoozed, list_day) from selected
where not is_snoozed
