DELETE FROM {table} WHERE {jobs}
