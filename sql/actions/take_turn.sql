-- One action at a time in a database. The number spells "queuesco".
SELECT pg_try_advisory_lock(8175552240714343279) AS mine,
       (SELECT min(pid) FROM pg_locks
        WHERE locktype = 'advisory' AND granted AND (classid::bigint << 32 | objid::bigint) = 8175552240714343279
          AND database = (SELECT oid FROM pg_database WHERE datname = current_database())) AS holder
