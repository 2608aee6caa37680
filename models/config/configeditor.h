#pragma once

#include "models/config/config.h"
#include "models/config/owntable.h"

#include <QStringConverter>

namespace qs {

inline constexpr auto pagerDutyEuropeAddress = "https://events.eu.pagerduty.com/v2/enqueue";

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
    /// The same for a webhook. Of its secrets, only where they are kept is written.
    void putWebhook(const Webhook& webhook, const QString& replaces = {});
    void removeWebhook(const QString& name);
    /// The descriptions that name their table.
    std::vector<OwnTable> ownTables() const;
    /// Adds a description, or changes one of ownTables(). Keys that an OwnTable does not have stay.
    void putTable(const OwnTable& table, const std::optional<OwnTable>& replaces = {});
    void removeTable(const OwnTable& table);
    /// Writes where a secret is kept, as KEY_env or KEY_keychain, and takes out its other forms.
    void setSecret(const QStringList& table, const QString& key, const Secret& secret);
    /// Takes out a key or a table, if it is there. Its comments stay.
    void remove(const QStringList& keys);
    /// Sets a key to a value written as TOML, in the table that these keys lead to.
    void set(const QStringList& table, const QString& key, const QString& value);
    /// Adds one more [[name]] table at the end.
    void append(const QString& name, const QList<std::pair<QString, QString>>& values);

    /// Writes the file, and returns what it now says.
    Config save(const RuleBook& defaultRules) const;

private:
    qsizetype sourceIndex(const QString& name) const;
    qsizetype webhookIndex(const QString& name) const;
    qsizetype tableIndex(const OwnTable& table) const;
    void putRetry(const QString& index, const QString& assignments);

    QString m_path;
    QString m_text;
    QStringConverter::Encoding m_encoding = QStringConverter::Utf8;
    bool m_hasBom = false;
    bool m_hasCrLf = false;
};

/// Text as a TOML value.
QString tomlText(const QString& text);
QString tomlTexts(const QStringList& texts);

} // namespace qs
