#pragma once

#include "models/config/config.h"

#include <QStringConverter>

namespace qs {

/// Changes a config file in place. Comments, order, spacing, encoding and line ends stay as the user wrote them.
/// Every call throws an Error, and nothing is written, if the result would not be a valid config.
class ConfigEditor
{
public:
    /// A file that does not exist counts as empty.
    explicit ConfigEditor(QString path);

    /// Adds a source, or with a name in `replaces` changes that one.
    void putSource(const SavedSource& source, const QString& replaces = {});
    void removeSource(const QString& name);
    /// Sets a key to a value written as TOML, in the table that these keys lead to.
    void set(const QStringList& table, const QString& key, const QString& value);
    /// Adds one more [[name]] table at the end.
    void append(const QString& name, const QList<std::pair<QString, QString>>& values);

    /// Writes the file, and returns what it now says.
    Config save(const RuleBook& defaultRules) const;

private:
    qsizetype sourceIndex(const QString& name) const;

    QString m_path;
    QString m_text;
    QStringConverter::Encoding m_encoding = QStringConverter::Utf8;
    bool m_hasBom = false;
    bool m_hasCrLf = false;
};

/// Text as a TOML value.
QString tomlText(const QString& text);

} // namespace qs
