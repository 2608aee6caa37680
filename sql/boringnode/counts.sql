-- One queue on MySQL or SQLite. Each part walks one of the library's indexes, and stops at {limit} rows.
SELECT *
FROM (SELECT count(*) AS pending, min(score % 10000000000000) AS queued_first,
             sum(score % 10000000000000 BETWEEN {since} + 1 AND {now}) AS arrived
      FROM (SELECT score FROM {jobs} AND status = 'pending' ORDER BY score DESC LIMIT {limit}) j) a,
     (SELECT count(*) AS due, min(execute_at) AS due_first
      FROM (SELECT execute_at FROM {jobs} AND status = 'delayed' AND execute_at <= {now} ORDER BY execute_at LIMIT {limit}) j) b,
     (SELECT count(*) AS later FROM (SELECT 1 AS one FROM {jobs} AND status = 'delayed' AND execute_at > {now} LIMIT {limit}) j) c,
     (SELECT count(*) AS running, sum(acquired_at < {now} - 120000) AS stuck, min(acquired_at) AS leased_first
      FROM (SELECT acquired_at FROM {jobs} AND status = 'active' LIMIT {limit}) j) d,
     (SELECT count(*) AS failed FROM (SELECT 1 AS one FROM {jobs} AND status = 'failed' LIMIT {limit}) j) e,
     (SELECT count(*) AS finished
      FROM (SELECT 1 AS one FROM {jobs} AND status IN ('completed', 'failed') AND finished_at > {since} AND finished_at <= {now}
            LIMIT {limit}) j) f
