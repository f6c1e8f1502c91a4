-- Shares, and whether a difference between two is more than chance.

create macro pct(part, whole) as 100.0 * part / nullif(whole, 0);

create macro rate(flag) as pct(count(*) filter (flag), count(flag));

create macro clamped(share) as case when share < 0 then 0 when share > 1 then 1 else share end;

-- Half the G statistic, which grows as one rate is more surely above another. By chance it exceeds
-- a bar less often than e to the minus that bar, also for small counts.
create macro log_likelihood(hits, tries) as
if(hits > 0, hits * ln(greatest(hits, 1) / greatest(tries, 1)), 0)
+ if(tries > hits, (tries - hits) * ln(greatest(tries - hits, 1) / greatest(tries, 1)), 0);

create macro evidence_above(hits, tries, other_hits, other_tries) as
if(
    hits::double * other_tries > other_hits::double * tries,
    log_likelihood(hits, tries) + log_likelihood(other_hits, other_tries)
    - log_likelihood(hits + other_hits, tries + other_tries),
    0
);

-- How many standard errors one rate lies above another, on the arcsine scale, which also holds
-- for rates near 0 and 1 and for small groups.
create macro z_of_rates(hits, tries, other_hits, other_tries) as
case
    when tries > 0 and other_tries > 0
        then
            2
            * (
                asin(sqrt((hits + 0.375) / (tries + 0.75)))
                - asin(sqrt((other_hits + 0.375) / (other_tries + 0.75)))
            )
            / sqrt(1 / (tries + 0.5) + 1 / (other_tries + 0.5))
end;

create macro weighted_mean(amount, weight) as
sum(weight * amount) / nullif(sum(if(amount is null, 0, weight)), 0);

-- For the mean of other rates, weighted by own tries: how many tries would make one rate as sure.
create macro equally_sure_tries(tries, other_tries) as
pow(sum(tries), 2) / sum(pow(tries, 2) / other_tries);
