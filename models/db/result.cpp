#include "models/db/result.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>
#include <libpq-fe.h>

#include <cmath>

namespace qs {

const char* DbRow::raw(const char* column) const
{
    const int index = PQfnumber(m_result.get(), column);
    return index < 0 || PQgetisnull(m_result.get(), m_row, index) ? nullptr : PQgetvalue(m_result.get(), m_row, index);
}

std::optional<qint64> DbRow::maybeInteger(const char* column) const
{
    bool ok = false;
    const qint64 value = QByteArray(raw(column)).toLongLong(&ok);
    return ok ? std::optional(value) : std::nullopt;
}

std::optional<double> DbRow::number(const char* column) const
{
    bool ok = false;
    const double value = QByteArray(raw(column)).toDouble(&ok);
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
    for (int i = 0; i < PQnfields(m_result.get()); ++i)
        all << (PQgetisnull(m_result.get(), m_row, i) ? QString()
                                                      : QString::fromUtf8(PQgetvalue(m_result.get(), m_row, i)));
    return all;
}

const DbRows& Answer::get() const
{
    if (error)
        throw SqlError(*error);
    return rows;
}

} // namespace qs
