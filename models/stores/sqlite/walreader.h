#pragma once

#include "models/figures/serverstats.h"
#include "models/stores/pacedquery.h"

namespace qs {

/// Reads how far checkpoints have come in an SQLite file's write-ahead log.
class WalReader
{
public:
    void prepare(Round& round);

    Reading<WriteAheadLog> log() const;

private:
    PacedQuery<DbRows> m_query{Purpose::Detail, 0s, 0.1};
};

} // namespace qs
