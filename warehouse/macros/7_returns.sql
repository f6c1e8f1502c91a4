-- Returns.

-- What counts of a return's units or amount. Those among orders count only once their running sum
-- has passed what the files of returns list.
create macro beyond_listed(given, is_among_orders, running_sum, listed) as
case
    when given is null or not is_among_orders then given
    else least(given, greatest(running_sum - coalesce(listed, 0), 0))
end;

-- Whether a return's status says that it was called off or turned down, in whole.
create macro is_called_off(status) as
coalesce(
    regexp_matches(
        lower(status),
        'cancel|reject|declin|denied|void|withdrawn|storn|abgelehnt|annul|anulad|rechaz|rejet'
    ) and not regexp_matches(lower(status), 'part|teil|parcial'),
    false
);

-- Where most returns lack their units or their order, a rate would be far too low.
create macro return_rate(is_return, rated_units, units_sent) as
case
    when count(rated_units) >= count(*) filter (is_return) / 2
        then pct(coalesce(sum(rated_units), 0), units_sent)
end;

create macro if_all_alike(given) as
if(count(given) = count(*) and min(given) = max(given), min(given), null);
