-- An addition to format 1, which releases without it leave alone. Tier 0 holds each minute, and tier 1 each hour.
CREATE TABLE IF NOT EXISTS times (
    source TEXT NOT NULL, tier INTEGER NOT NULL, start REAL NOT NULL, tbl TEXT NOT NULL, queue TEXT NOT NULL,
    system TEXT NOT NULL, kind TEXT NOT NULL, histograms BLOB NOT NULL, UNIQUE (tier, start, source, tbl, queue, system, kind))
