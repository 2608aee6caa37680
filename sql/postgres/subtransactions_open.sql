-- Before 16. An id that is in progress, and that the snapshot does not list, is a subtransaction's. Shared out evenly
-- among the transactions that are old enough to own them, the newest 1,500 ids give a lower bound for the deepest.
WITH snapshot AS MATERIALIZED (
    SELECT pg_snapshot_xmin(s)::text::bigint AS oldest, pg_snapshot_xmax(s)::text::bigint AS next,
           ARRAY(SELECT pg_snapshot_xip(s)::text::bigint) AS transactions
    FROM pg_current_snapshot() s
), open AS (
    SELECT count(*) AS ids, max(id) AS newest FROM snapshot, generate_series(greatest(oldest, next - 1500), next - 1) id
    WHERE id <> ALL (transactions) AND id % 4294967296 > 2 AND pg_xact_status(id::text::xid8) = 'in progress'
)
SELECT ids / greatest((SELECT count(*) FROM unnest(transactions) id WHERE id < newest), 1) AS deepest FROM snapshot, open
