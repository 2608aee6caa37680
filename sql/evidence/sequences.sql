SELECT schemaname, sequencename, data_type, last_value, max_value FROM pg_sequences
WHERE format('%I.%I', schemaname, sequencename) = {sequence_name};
