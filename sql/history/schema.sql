-- Format 1. Times are seconds since 1970. A poll's points wait in `poll` until they are sorted into `chunk`:
-- tier 0 holds every point of ten minutes, and tier 1 the one-minute lows and highs of six hours.
CREATE TABLE IF NOT EXISTS source (key TEXT PRIMARY KEY, identity TEXT NOT NULL);
CREATE TABLE IF NOT EXISTS series (
    id INTEGER PRIMARY KEY AUTOINCREMENT, source TEXT NOT NULL, tbl TEXT NOT NULL, queue TEXT NOT NULL,
    system TEXT NOT NULL, metric INTEGER NOT NULL, seen_at REAL NOT NULL, UNIQUE (source, tbl, queue, system, metric));
CREATE TABLE IF NOT EXISTS poll (source TEXT NOT NULL, at REAL NOT NULL, points BLOB NOT NULL);
CREATE INDEX IF NOT EXISTS poll_by_time ON poll (source, at);
CREATE TABLE IF NOT EXISTS chunk (
    series INTEGER NOT NULL, tier INTEGER NOT NULL, start REAL NOT NULL, points BLOB NOT NULL, UNIQUE (series, tier, start));
CREATE INDEX IF NOT EXISTS chunk_by_age ON chunk (tier, start);
CREATE TABLE IF NOT EXISTS marker (source TEXT NOT NULL, tbl TEXT NOT NULL, at REAL NOT NULL, label TEXT NOT NULL);
CREATE INDEX IF NOT EXISTS marker_by_time ON marker (source, tbl, at);
CREATE TABLE IF NOT EXISTS alert (
    source TEXT NOT NULL, key TEXT NOT NULL, seen_at REAL NOT NULL, json TEXT NOT NULL, PRIMARY KEY (source, key));
PRAGMA user_version = 1
