-- Periods of sales, demand and quantities.

-- What dates stand for, if there are enough of them to tell. A week named by its Monday begins
-- then.
create macro plain_period(on_day) as
case
    when count(distinct on_day) < 3 then null
    when bool_and(day(on_day) = 1) or bool_and(on_day = last_day(on_day)) then 'month'
    when count(distinct isodow(on_day)) > 1 then 'day'
    else if(min(isodow(on_day)) = 1, 'week_starting', 'week_ending')
end;

create macro period_start(on_day, period) as
case period
    when 'month' then date_trunc('month', on_day)::date
    when 'week_ending' then on_day - 6
    else on_day
end;

create macro period_end(first_day, period) as
case period when 'day' then first_day when 'month' then last_day(first_day) else first_day + 6 end;

-- In a smoothed mean, each week counts this much against the latest.
create macro week_weight(weeks_ago, half_life_weeks) as pow(0.5, weeks_ago / half_life_weeks);

-- From a mean absolute error, by the root of half of pi.
create macro as_standard_error(mean_error) as 1.2533 * mean_error;

-- How far to believe so many observations. `for_half` of them are believed by half.
create macro credibility(observations, for_half) as observations / (observations + for_half);

create macro per_day(sold, days) as greatest(sold, 0) / nullif(days, 0);

-- A short mean that rests on fewer days than it should, as after a stock-out, leans on a longer
-- one.
create macro topped_up(sold, days, fewest_days, longer_mean) as
(greatest(sold, 0) + greatest(fewest_days - days, 0) * longer_mean) / greatest(days, fewest_days);

create macro blended(by_method, weights, is_dead) as
if(is_dead, 0, list_dot_product(by_method, weights));

create macro sell_through(sold, stock) as
greatest(sold, 0) / nullif(greatest(sold, 0) + greatest(stock, 0), 0);

-- A source's own days of supply are for all the stock that it has not blocked, and so count only
-- for the share of that which can be sold.
create macro days_covered_by(usable_stock, unblocked_stock, days_of_supply, sold_a_day) as
coalesce(
    days_of_supply * if(unblocked_stock > 0, greatest(usable_stock, 0) / unblocked_stock, 1),
    greatest(usable_stock, 0) / sold_a_day
);

-- A curve adds demand up, as int_demand_curves describes. These read it in either direction.
create macro along_step(curve, step_no, steps) as
curve[step_no] + (curve[step_no + 1] - curve[step_no]) * (steps - step_no + 1);

create macro demand_until(curve, step_days, days) as
along_step(curve, least(floor(days / step_days)::integer + 1, len(curve) - 1), days / step_days);

create macro steps_until(curve, step_no, units) as
step_no - 1 + (units - curve[step_no]) / nullif(curve[step_no + 1] - curve[step_no], 0);

create macro days_until(curve, step_days, units) as
step_days
* steps_until(curve, least(len([each for each in curve if each <= units]), len(curve) - 1), units);

-- Of the demand over so many days. The spread was measured on single weeks.
create macro standard_error(spread, persistence, demand, days) as
spread * sqrt(greatest(demand, 0)) * greatest(days / 14, 1) ** persistence;

-- The normal distribution, near enough: the standard errors below which a share lies, and the
-- reverse.
create macro normal_quantile(share) as 4.91 * (share ** 0.14 - (1 - share) ** 0.14);

create macro normal_share(errors) as (1 + tanh(0.851 * errors)) / 2;

create macro normal_density(errors) as exp(-errors * errors / 2) / sqrt(2 * pi());

-- Of a value with this mean and a standard error of 1, where anything below zero counts as zero.
create macro mean_above_zero(mean) as
greatest(mean * normal_share(mean) + normal_density(mean), mean, 0);

create macro variance_above_zero(mean) as
case
    when mean > 4 then 1
    when mean < -3 then 0
    else
        clamped(
            (mean * mean + 1) * normal_share(mean)
            + mean * normal_density(mean)
            - mean_above_zero(mean) ** 2
        )
end;

-- The stock when an order that is placed now arrives. Lost sales take nothing from later
-- deliveries, but what is owed does.
-- With 20 in stock, 140 of demand and nothing coming, it is 0 if sales are lost, and else -120.
create macro on_arrival(stock, lead_deficit, lead_net, is_lost) as
if(is_lost, greatest(stock, lead_deficit) + least(stock, 0), stock) - lead_net;

-- Rounding first keeps 44.000000001 from becoming 45.
create macro whole_units(units) as ceil(round(units, 6));

-- Safety stock allows for chance already, and rounding it up would stock a unit of all that is
-- slow.
create macro units_for(units, safety_stock) as whole_units(units - least(safety_stock, 0.5));

create macro in_whole_packs(units, pack_size) as
if(pack_size > 0, round(whole_units(units / pack_size) * pack_size, 6), units);

create macro units_in_words(units) as regexp_replace(format('{:,.1f}', units::double), '\.0$', '');

create macro stock_in_words(units) as
case
    when units < -0.05 then ', plus ' || units_in_words(-units) || ' that will be owed by then'
    when units < 0.05 then ''
    else ', less ' || units_in_words(units) || ' left or coming in by then'
end;

create macro day_in_words(on_day) as strftime(on_day, '%-d %b %Y');

create macro days_in_words(first_day, last_day) as
if(
    first_day = last_day,
    'on ' || day_in_words(first_day),
    'from ' || day_in_words(first_day) || ' to ' || day_in_words(last_day)
);

-- An amount without a currency is taken to be in the one that its organization's others have.
create macro is_one_currency(currency, organization_id) as
count(currency) = 0 or (
    count(distinct currency) = 1
    and count(distinct organization_id)
    = count(distinct organization_id) filter (currency is not null)
);
