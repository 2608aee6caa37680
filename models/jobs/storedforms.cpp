#include "models/jobs/storedforms.h"

#include <QJsonArray>
#include <QJsonDocument>

namespace qs {

namespace {

/// What a writer of JSON escapes beyond what it must.
struct JsonStyle {
    bool slashes = false;
    bool unicode = false;
    bool markup = false;
};

/// JavaScript's; PHP's by default; Laravel's and Lua's; Python's; Rails' and Go's.
constexpr JsonStyle jsonStyles[]{
    {}, {.slashes = true, .unicode = true}, {.slashes = true}, {.unicode = true}, {.markup = true}};

/// Only what would be escaped inside a string too, so that it can be applied to a piece of a document.
QString withOptionalEscapes(const QString& json, JsonStyle style)
{
    QString escaped;
    for (const QChar each : json) {
        if ((style.unicode && each.unicode() > 0x7f) || (style.markup && QStringView(u"<>&").contains(each)))
            escaped += "\\u" + QString::number(each.unicode(), 16).rightJustified(4, '0');
        else
            escaped += style.slashes && each == '/' ? QString("\\/") : QString(each);
    }
    return escaped;
}

QString inJsonString(const QString& text, JsonStyle style)
{
    const QString quoted = QString::fromUtf8(QJsonDocument(QJsonArray{text}).toJson(QJsonDocument::Compact));
    return withOptionalEscapes(quoted.mid(2).chopped(2), style);
}

/// As typed, in small letters, in capitals, as a title and as a sentence. ASCII letters stay as they are.
QStringList usualCasesOf(const QString& text)
{
    QStringList cases(5, text);
    bool isFirstLetter = true;
    for (qsizetype i = 0; i < text.size(); ++i) {
        const QChar lower = text[i].toLower();
        const QChar upper = text[i].toUpper();
        if (lower.unicode() > 0x7f && upper.unicode() > 0x7f) {
            cases[1][i] = lower;
            cases[2][i] = upper;
            cases[3][i] = i > 0 && text[i - 1].isLetter() ? lower : upper;
            cases[4][i] = isFirstLetter ? upper : lower;
        }
        isFirstLetter = isFirstLetter && !text[i].isLetter();
    }
    cases.removeDuplicates();
    return cases;
}

} // namespace

QStringList storedFormsOf(const QString& text)
{
    QStringList forms;
    for (const QString& cased : usualCasesOf(text)) {
        // A piece of a document, which may be stored with or without spaces.
        const QString tight = QString(cased).replace("\": ", "\":").replace(", \"", ",\"");
        const QString spaced = QString(tight).replace("\":", "\": ").replace(",\"", ", \"");
        for (const JsonStyle style : jsonStyles) {
            for (const QString& piece : {cased, tight, spaced})
                forms << withOptionalEscapes(piece, style);
            // A piece of a string, which may be in a document that is itself kept in a string.
            const QString once = inJsonString(cased, style);
            forms << once << inJsonString(once, style) << inJsonString(once, {});
        }
        forms << QString(cased).replace('\\', "\\\\").replace('"', "\\\"").replace('\'', "\\'");
    }
    forms.removeDuplicates();
    return forms;
}

} // namespace qs
