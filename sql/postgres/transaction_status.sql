SELECT pg_xact_status({mark}::xid8)
