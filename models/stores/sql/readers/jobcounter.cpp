#include "models/stores/sql/readers/jobcounter.h"

#include <QRegularExpression>

namespace qs {

bool dependsOnMoreThanTheRow(const QString& condition)
{
    static const QRegularExpression outside(
        R"(\b(now|current_(date|time)|localtime|\w+_timestamp|localtimestamp|timeofday|age|unixepoch|select)\b)",
        QRegularExpression::CaseInsensitiveOption);
    return condition.contains(outside);
}

} // namespace qs
