#pragma once

#include "models/figures/units.h"

#include <QStringList>
#include <toml++/toml.h>

#include <optional>
#include <vector>

namespace qs {

/// Parses a file; throws an Error that names the file and line.
toml::table parseTomlFile(const QString& path);
/// Its two halves.
QByteArray readTomlBytes(const QString& path);
toml::table parseToml(const QString& text, const QString& path);

/// Typed access to one TOML table. Every complaint names the file, the line, the key and what was expected.
class TomlSection
{
public:
    TomlSection(const toml::table& table, QString file, QString path = {});

    /// Refuses any other key, since an ignored typo would silently change what is watched.
    void allowOnly(const QStringList& known) const;
    QStringList keys() const;
    bool has(const QString& key) const { return find(key) != nullptr; }

    QString text(const QString& key) const;
    QString requiredText(const QString& key) const;
    QStringList texts(const QString& key) const;
    std::optional<bool> flag(const QString& key) const;
    std::optional<double> number(const QString& key) const;
    std::optional<Seconds> duration(const QString& key) const;
    std::optional<TomlSection> section(const QString& key) const;
    std::vector<TomlSection> sections(const QString& key) const;

    [[noreturn]] void fail(const QString& key, const QString& problem) const;

private:
    const toml::node* find(const QString& key) const;
    QString pathTo(const QString& key) const;

    const toml::table* m_table;
    QString m_file;
    QString m_path;
};

} // namespace qs
