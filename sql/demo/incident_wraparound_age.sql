-- Spending the transaction ids for real would take days.
UPDATE pg_class SET relfrozenxid = ((txid_current() - 1500000000 + 4294967296) % 4294967296)::text::xid
WHERE oid = 'audit_log'::regclass
