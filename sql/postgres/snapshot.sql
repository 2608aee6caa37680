-- Its text stays the same for exactly as long as no transaction that wrote has ended.
SELECT snapshot::text, pg_snapshot_xmax(snapshot) AS next_xid FROM pg_current_snapshot() snapshot
