-- warning: Rows were skipped as bad, and are in no figure
select
    printf('%s (%.1f%% of its rows)', file, pct(missing_rows, all_rows)) as example,
    unnest(range(missing_rows)) as missing_row
from skipped_imports
