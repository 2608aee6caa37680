#include "models/figures/format.h"

#include <QDate>
#include <QDateTime>
#include <QHash>
#include <QLocale>
#include <QRegularExpression>

#include <cmath>
#include <map>

namespace qs {

namespace {

QString withSeparators(qint64 value)
{
    static const QLocale english(QLocale::English);
    return english.toString(value);
}

/// One decimal only where it carries information.
QString shortDecimal(double value)
{
    const double tenths = std::round(value * 10) / 10;
    return std::abs(tenths) < 10 ? QString::number(tenths) : QString::number(std::round(value), 'f', 0);
}

} // namespace

QString formatNumber(double value)
{
    const double size = std::abs(value);
    if (size >= 999.5e6)
        return shortDecimal(value / 1e9) + " G";
    if (size >= 999.5e3)
        return shortDecimal(value / 1e6) + " M";
    if (size >= 9999.5)
        return shortDecimal(value / 1e3) + " k";
    return size >= 10 ? withSeparators(std::llround(value)) : shortDecimal(value);
}

QString formatCount(qint64 value)
{
    return std::abs(value) < 1'000'000 ? withSeparators(value) : formatNumber(static_cast<double>(value));
}

QString formatCount(qint64 value, const QString& noun)
{
    return say("%1 %2%3", formatCount(value), noun, value == 1 ? "" : "s");
}

QString formatDuration(Seconds span)
{
    const double seconds = span.count();
    if (seconds > 0 && seconds < 0.0095)
        return QString::number(seconds * 1000, 'g', 2) + " ms";
    if (seconds > 0 && seconds < 0.9995)
        return shortDecimal(seconds * 1000) + " ms";
    if (seconds < 90)
        return shortDecimal(seconds) + " s";
    if (span < 90min)
        return shortDecimal(seconds / 60) + " min";
    if (span < 48h)
        return shortDecimal(seconds / 3600) + " h";
    return shortDecimal(seconds / 86400) + " d";
}

QString formatShare(double share)
{
    const double shown = share > 1e-9 && share < 1 - 1e-9 ? std::clamp(share, 0.001, 0.999) : share;
    return QString::number(std::round(shown * 1000) / 10) + '%';
}

QString formatBytes(qint64 bytes)
{
    return QLocale::c().formattedDataSize(bytes, 1, QLocale::DataSizeTraditionalFormat);
}

static QDateTime dateTimeOf(Instant at)
{
    return QDateTime::fromMSecsSinceEpoch(toMilliseconds(at.time_since_epoch()).count());
}

QString formatClock(Instant at)
{
    // Local time is slow to work out, and a long list of alerts asks for the same ones at every poll.
    thread_local QHash<qint64, QString> known;
    thread_local Instant knownSince;
    if (const Instant now = clockNow(); std::chrono::abs(now - knownSince) > 1min) {
        known.clear();
        knownSince = now;
    }
    QString& text = known[static_cast<qint64>(bounded(at.time_since_epoch()).count())];
    if (text.isEmpty()) {
        const QDateTime time = dateTimeOf(at);
        text = time.toString(time.date() == QDate::currentDate() ? "HH:mm:ss" : "d MMM HH:mm:ss");
    }
    return text;
}

QString formatDate(Instant at, bool withZone)
{
    return dateTimeOf(at).toString(withZone ? "yyyy-MM-dd HH:mm:ss t" : "yyyy-MM-dd HH:mm:ss");
}

QString formatIso(Instant at)
{
    return dateTimeOf(at).toUTC().toString(Qt::ISODateWithMs);
}

QString qualityName(Quality quality)
{
    return QStringList{"exact", "estimate", "lower_bound"}.value(static_cast<int>(quality), "unknown");
}

QString withQuality(Quality quality, const QString& figure)
{
    switch (quality) {
    case Quality::Exact:
        return figure;
    case Quality::Estimate:
        return "≈" + figure;
    case Quality::AtLeast:
        return "≥" + figure;
    case Quality::NotApplicable:
        return "–";
    case Quality::Unavailable:
        break;
    }
    return "?";
}

QString formatReading(const Count& count)
{
    return withQuality(count.quality(), count.isKnown() ? formatCount(count.value()) : QString());
}

QString formatReading(const Age& age)
{
    return withQuality(age.quality(), age.isKnown() ? formatDuration(age.value()) : QString());
}

QString formatReading(const Rate& rate)
{
    return withQuality(rate.quality(), rate.isKnown() ? formatNumber(rate.value()) + "/s" : QString());
}

QString formatMargin(const Count& count)
{
    const auto margin = count.margin();
    return margin ? "±" + formatCount(std::llround(std::ceil(*margin))) : QString();
}

QString describeSession(const Session& session)
{
    QStringList details{session.application.isEmpty() ? session.user : session.application, session.state};
    if (session.transactionAge && !session.state.isEmpty())
        details.last() += " for " + formatDuration(*session.transactionAge);
    details.removeAll(QString());
    return details.isEmpty() ? say("pid %1", session.id.pid) : say("pid %1 (%2)", session.id.pid, details.join(", "));
}

QString describeJob(const NamedJob& job)
{
    return job.kind.isEmpty() ? "job " + job.id : say("job %1 (%2)", job.id, job.kind);
}

QString oneLine(const QString& text)
{
    static const QRegularExpression control(R"([\p{Cc}\x{2028}\x{2029}\x{202A}-\x{202E}]+ *)");
    // Most text is plain, and a long table asks for thousands at each poll.
    const auto isControl = [](QChar each) {
        const char16_t code = each.unicode();
        return code < 0x20 || (code >= 0x7f && code <= 0x9f) || (code >= 0x2028 && code <= 0x202e);
    };
    if (std::ranges::none_of(text, isControl))
        return text.trimmed();
    return QString(text).replace(control, " ").trimmed();
}

std::optional<Seconds> parseDuration(const QString& text)
{
    static const std::map<QString, Seconds> units{{"ms", 1ms}, {"s", 1s},     {"sec", 1s},      {"second", 1s},
                                                  {"m", 1min}, {"min", 1min}, {"minute", 1min}, {"h", 1h},
                                                  {"hr", 1h},  {"hour", 1h},  {"d", 24h},       {"day", 24h}};
    static const QRegularExpression term(R"(\G(\d{1,9}(?:\.\d+)?) ?([a-z]+) ?)");

    const QString typed = text.simplified().toLower();
    Seconds total{};
    qsizetype end = 0;
    for (const auto& match : term.globalMatch(typed)) {
        const QString name = match.captured(2);
        const auto unit = units.find(name.size() > 2 && name.endsWith('s') ? name.chopped(1) : name);
        if (unit == units.end())
            return std::nullopt;
        total += match.captured(1).toDouble() * unit->second;
        end = match.capturedEnd();
    }
    return end > 0 && end == typed.size() ? std::optional(total) : std::nullopt;
}

} // namespace qs
