SELECT current_setting('default_transaction_read_only')::bool AS read_only
