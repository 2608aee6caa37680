#pragma once

#include "models/stores/postgres/discovery.h"
#include "models/stores/postgres/question.h"

#include <deque>

namespace qs {

/// Measures how many of a table's rows others read for each one they change.
class ReadLoadMeter
{
public:
    void update(PgConnection& connection, const QueueTable& table, qint64 ownRowsRead, TableStats& stats);

private:
    struct Mark {
        Seconds at;
        qint64 read;
        qint64 changed;
        qint64 own;
    };

    qint64 m_own = 0;
    std::deque<Mark> m_marks;
    Question<QString> m_statement{0.001, 10s};
};

} // namespace qs
