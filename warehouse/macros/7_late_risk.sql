-- How likely an order is to finish, by how long it has waited.

create macro weighted_mean(amount, weight) as
sum(weight * amount) / nullif(sum(if(amount is null, 0, weight)), 0);

-- How far one value moves with another, where both are measured from their means.
create macro slope(moved, mover, weight) as
sum(weight * moved * mover) / (sum(weight * mover * mover) + 1e-9);

-- The first band is the first hour, and then two bands double the time.
create macro wait_band(hours) as
(2 + floor(2 * log2(least(greatest(hours, 0.9), 100000))))::integer;

create macro band_start(band) as if(band = 1, 0, 2 ** (band / 2 - 1));

-- A curve's rates added up to so many hours. The chance to be unfinished then is e to minus that.
create macro expected_by(curve, hours) as
curve[wait_band(hours)].rates_before
+ curve[wait_band(hours)].rate * (greatest(hours, 0) - band_start(wait_band(hours)));

-- The other way: the sum of rates by which this share finishes. No share counts as certain.
create macro rate_for(share) as -ln(1 - 0.995 * share);
