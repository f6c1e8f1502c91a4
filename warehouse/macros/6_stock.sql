-- Demand and quantities.

-- In a smoothed mean, each week counts this much against the latest.
create macro week_weight(weeks_ago, half_life_weeks) as pow(0.5, weeks_ago / half_life_weeks);

-- The weights of the last so many days, added up.
create macro weighted_days(days, half_life_weeks) as
7 * (1 - week_weight(days // 7, half_life_weeks)) / (1 - week_weight(1, half_life_weeks))
+ days % 7 * week_weight(days // 7, half_life_weeks);

create macro sell_through(sold, stock) as
greatest(sold, 0) / nullif(greatest(sold, 0) + greatest(stock, 0), 0);

-- Rounding first keeps 44.000000001 from becoming 45.
create macro whole_units(units) as ceil(round(units, 6));
