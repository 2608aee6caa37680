SELECT max({id}) FROM {table}
