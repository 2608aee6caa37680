-- What the backend $1 is doing, and whom it waits for. There is no row if it has ended.
SELECT coalesce(i.phase, v.phase, a.phase) AS phase,
       coalesce(i.blocks_done::float8 / nullif(i.blocks_total, 0), i.tuples_done::float8 / nullif(i.tuples_total, 0),
                v.heap_blks_scanned::float8 / nullif(v.heap_blks_total, 0),
                a.sample_blks_scanned::float8 / nullif(a.sample_blks_total, 0)) AS fraction,
       (SELECT string_agg(CASE blocker WHEN 0 THEN 'a prepared transaction' ELSE
                   format('pid %s (%s)', blocker, concat_ws(', ', nullif(s.application_name, ''), s.state)) END, ', ')
        FROM unnest(pg_blocking_pids(me.pid)) blocker LEFT JOIN pg_stat_activity s ON s.pid = blocker) AS waiting_for
FROM (SELECT pid FROM pg_stat_activity WHERE pid = $1::int) me
LEFT JOIN pg_stat_progress_create_index i ON i.pid = me.pid
LEFT JOIN pg_stat_progress_vacuum v ON v.pid = me.pid
LEFT JOIN pg_stat_progress_analyze a ON a.pid = me.pid
