SELECT (SELECT min({id}) FROM {table}) AS lowest, (SELECT max({id}) FROM {table}) AS highest
