SELECT pg_backend_pid() AS pid, current_setting('default_transaction_read_only')::bool AS read_only
