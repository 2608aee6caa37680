SELECT sqlite_version(), 'sqlite', 0
