#pragma once

#include <QString>

namespace qs {

struct CronAndZone {
    QString cron;
    /// Empty if it names none.
    QString zone;
};

/// Takes the zone off the end of a schedule, and turns the common phrases of Ruby's Fugit into cron, as in
/// "every weekday at 9am Europe/Paris". Any other text is left as it is.
CronAndZone readSchedulePhrase(const QString& text);

} // namespace qs
