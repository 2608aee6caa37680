#include "models/stores/sql/recurring/schedulephrase.h"

#include "models/figures/format.h"

#include <QHash>
#include <QRegularExpression>

namespace qs {

namespace {

/// "every 5 minutes", "every hour at minute 12".
QString cronOfInterval(const QString& phrase)
{
    static const QRegularExpression form(
        R"(^every (?:(\d{1,2}) ?)?(s|secs?|seconds?|m|mins?|minutes?|h|hours?)(?: (?:at|on) minute (\d{1,2}))?$)");
    const auto match = form.match(phrase);
    if (!match.hasMatch())
        return {};
    const int count = match.hasCaptured(1) ? match.captured(1).toInt() : 1;
    const QChar unit = match.captured(2).front();
    // Fugit's versions differ on a count that overflows its field.
    if (count >= (unit == 'h' ? 24 : 60) || (match.hasCaptured(3) && unit != 'h'))
        return {};
    return unit == 's'   ? say("*/%1 * * * * *", count)
           : unit == 'm' ? say("*/%1 * * * *", count)
                         : say("%1 */%2 * * *", match.captured(3).toInt(), count);
}

/// The minute and the hour of "4:30 pm".
QString cronOfTime(const QString& time)
{
    if (time.isEmpty() || time == u"midnight" || time == u"noon")
        return time == u"noon" ? "0 12" : "0 0";
    static const QRegularExpression form(R"(^(\d{1,2})(?::(\d\d))? ?(am|pm)?$)");
    const auto match = form.match(time);
    const int hour = match.captured(1).toInt();
    // Fugit's versions differ on 12am too.
    if (!match.hasMatch() || (hour == 12 && match.captured(3) == u"am"))
        return {};
    return say("%1 %2", match.captured(2).toInt(), hour + (match.captured(3) == u"pm" && hour < 12 ? 12 : 0));
}

/// The last three fields for "weekday" or "monday and friday".
QString cronOfDays(const QString& days)
{
    static const QHash<QString, QString> periods{
        {"day", "* * *"}, {"weekday", "* * 1-5"}, {"week", "* * 0"}, {"month", "1 * *"}, {"year", "1 1 *"}};
    if (periods.contains(days))
        return periods[days];
    static const QRegularExpression separator(",? and |, ?");
    static const QRegularExpression weekday("^(mon|tue|wed|thu|fri|sat|sun)(day|sday|nesday|rsday|urday)?$");
    QStringList names;
    for (const QString& word : days.split(separator)) {
        if (!weekday.match(word).hasMatch())
            return {};
        names << word.left(3);
    }
    return "* * " + names.join(',');
}

/// "every day at 9am", "at 5am every monday".
QString cronOfDaysAndTime(const QString& phrase)
{
    static const QRegularExpression daysFirst("^every (?<days>.+?)(?: at (?<time>.+))?$");
    static const QRegularExpression timeFirst("^at (?<time>.+) every (?<days>.+)$");
    const auto match = (phrase.startsWith(u"at ") ? timeFirst : daysFirst).match(phrase);
    const QString time = cronOfTime(match.captured("time"));
    const QString days = cronOfDays(match.captured("days"));
    return time.isEmpty() || days.isEmpty() ? QString() : time + ' ' + days;
}

} // namespace

CronAndZone readSchedulePhrase(const QString& text)
{
    static const QRegularExpression endsInZone(R"(^(.+?)(?: in| on)? (UTC|GMT|[A-Z][A-Za-z]+(?:/[A-Z][\w+-]+)+)$)");
    const auto match = endsInZone.match(text.simplified());
    const QString rest = match.hasMatch() ? match.captured(1) : text.simplified();
    for (const QString& cron : {cronOfInterval(rest.toLower()), cronOfDaysAndTime(rest.toLower())}) {
        if (!cron.isEmpty())
            return {cron, match.captured(2)};
    }
    return {rest, match.captured(2)};
}

} // namespace qs
