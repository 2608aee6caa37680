#pragma once

#include "tests/scorecard/replay.h"
#include "tests/scorecard/scorecase.h"

#include <QMap>

namespace qs::test {

enum class Grade { Right, WrongAllIsWell, WrongCause, FalseWarning, WrongWords, InDoubt };

Grade gradeOf(const ScoreCase& scoreCase, const Diagnosis& diagnosis);

/// Counts grades, and holds each against its case's mark.
class Score
{
public:
    /// Returns what is amiss: a miss that is not marked, or a mark on a case that is now right. Empty if neither.
    QString add(const ScoreCase& scoreCase, const Diagnosis& diagnosis);
    /// A table, and a line for each miss.
    QString text() const;

private:
    struct Tally {
        int incidents = 0;
        int rootFirst = 0;
        int healthy = 0;
        int quiet = 0;
        QMap<Grade, int> grades;
    };

    /// By group and size.
    QMap<QString, Tally> m_rows;
    Tally m_total;
    QStringList m_misses;
};

} // namespace qs::test
