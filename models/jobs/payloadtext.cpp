#include "models/jobs/payloadtext.h"

#include "models/text/valuereader.h"

#include <QJsonDocument>

namespace qs {

QString indentPayload(const QString& payload)
{
    // QJsonDocument would sort the keys and round long numbers, so it only tells whether this is JSON.
    if (QJsonDocument::fromJson(payload.toUtf8()).isNull())
        return payload;
    QString indented;
    qsizetype depth = 0;
    bool hasOpened = false;
    const auto breakLine = [&] { indented.append('\n').append(QString(std::min<qsizetype>(depth, 20) * 2, ' ')); };
    for (qsizetype i = 0; i < payload.size(); ++i) {
        const QChar each = payload[i];
        if (each.isSpace())
            continue;
        const bool closes = each == '}' || each == ']';
        depth -= closes ? 1 : 0;
        if (std::exchange(hasOpened, each == '{' || each == '[') != closes)
            breakLine();
        depth += hasOpened ? 1 : 0;
        const qsizetype end = each == '"' ? ValueReader(payload).endOfString(i + 1, u"\"") + 1 : i + 1;
        indented.append(QStringView(payload).sliced(i, end - i));
        i = end - 1;
        if (each == ',')
            breakLine();
        else if (each == ':')
            indented += ' ';
    }
    return indented;
}

} // namespace qs
