SELECT {id}, {payload} FROM {table} WHERE {jobs}
