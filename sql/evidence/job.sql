SELECT * FROM {table} WHERE {in_queue} AND {id} = {job};
