#include "models/stores/result.h"

#include "models/text/secrets.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>

#include <cmath>

namespace qs {

QByteArray DbRow::raw(const char* column) const
{
    return m_values.value(m_columns->indexOf(QByteArrayView(column)));
}

QString DbRow::name(const char* column) const
{
    const QByteArray bytes = raw(column);
    return bytes.isValidUtf8() ? text(column) : text(column) + " (" + bytes.toPercentEncoding() + ')';
}

std::optional<qint64> DbRow::maybeInteger(const char* column) const
{
    bool ok = false;
    const qint64 value = raw(column).toLongLong(&ok);
    return ok ? std::optional(value) : std::nullopt;
}

std::optional<double> DbRow::number(const char* column) const
{
    bool ok = false;
    const double value = raw(column).toDouble(&ok);
    return ok && std::isfinite(value) ? std::optional(value) : std::nullopt;
}

std::optional<Seconds> DbRow::seconds(const char* column) const
{
    const auto value = number(column);
    return value ? std::optional(Seconds(*value)) : std::nullopt;
}

QJsonValue DbRow::json(const char* column) const
{
    const auto document = QJsonDocument::fromJson(raw(column));
    return document.isArray() ? QJsonValue(document.array()) : QJsonValue(document.object());
}

QStringList DbRow::values() const
{
    QStringList all;
    for (const QByteArray& value : m_values)
        all << (value.isNull() ? QString() : QString("").append(QString::fromUtf8(value)));
    return all;
}

SqlError::SqlError(const QString& message, ErrorKind kind) : Error(maskSecrets(message)), m_kind(kind) {}

QStringList Answer::texts() const
{
    QStringList all;
    for (const DbRow& row : get())
        all << row.values().value(0);
    return all;
}

const DbRows& Answer::get() const
{
    if (error)
        throw SqlError(*error);
    return rows;
}

} // namespace qs
