UPDATE {table} SET {assignment} WHERE {job}
