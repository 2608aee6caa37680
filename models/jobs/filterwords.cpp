#include "models/jobs/filterwords.h"

#include "models/figures/format.h"
#include "models/jobs/jsontext.h"

#include <QDateTime>

namespace qs {

static FieldPath pathBeforeEquals(const QString& text, const char* example)
{
    FieldPath path = text.section('=', 0, 0).split('.');
    if (!text.contains('=') || path.contains(QString()))
        throw Error(say("expected a field's name and a value, such as %1", example));
    return path;
}

FieldMatch parseFieldMatch(const QString& text)
{
    FieldMatch match{pathBeforeEquals(text, "order=48151"), text.section('=', 1)};
    // Most often a variable that was not set.
    if (match.value.isEmpty())
        throw Error(R"(the value is empty; for empty text write "")");
    if (const QString name = match.path.join('.'); name.contains('"') || name.contains('\\'))
        throw Error("a field's name cannot have a double quote or a backslash");
    return match;
}

FieldEdit parseFieldEdit(const QString& text)
{
    FieldEdit edit{pathBeforeEquals(text, R"(zip="10115")"), text.section('=', 1).trimmed()};
    if (const QString why = whyNotJson(edit.json); !why.isEmpty())
        throw Error(say(R"(the value of "%1" is not JSON (%2))", edit.path.join('.'), why));
    return edit;
}

TimeBound parseTimeBound(const QString& text)
{
    if (const auto ago = parseDuration(text))
        return {.ago = ago};
    QDateTime time = QDateTime::fromString(QString(text).replace(' ', 'T'), Qt::ISODateWithMs);
    if (const QTime ofDay = QTime::fromString(text.indexOf(':') == 1 ? '0' + text : text, Qt::ISODateWithMs);
        !time.isValid() && ofDay.isValid() && text.contains(':') && text.size() <= 12)
        time = QDateTime(QDate::currentDate().addDays(ofDay > QTime::currentTime() ? -1 : 0), ofDay);
    if (!time.isValid())
        throw Error(say(R"(expected a time such as 30m, 2h, 14:30 or 2026-03-01T14:30:00Z, not "%1")", text));
    return {.at = Instant(std::chrono::milliseconds(time.toMSecsSinceEpoch()))};
}

} // namespace qs
