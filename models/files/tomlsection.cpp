#include "models/files/tomlsection.h"

#include "models/figures/format.h"

#include <QFile>
#include <QRegularExpression>
#include <QTextStream>

#include <cmath>

namespace qs {

toml::table parseTomlFile(const QString& path)
{
    return parseToml(QTextStream(readTomlBytes(path)).readAll(), path);
}

QByteArray readTomlBytes(const QString& path)
{
    constexpr qint64 sizeLimit = 1 << 20;
    QFile file(path);
    if (!file.open(QIODevice::ReadOnly))
        throw Error(say("%1: %2", path, file.errorString()));
    const QByteArray bytes = file.read(sizeLimit + 1);
    if (bytes.size() > sizeLimit)
        throw Error(say("%1: a config file may be 1 MB at most", path));

    return bytes;
}

toml::table parseToml(const QString& text, const QString& path)
{
    const auto lineOf = [&](qsizetype offset) { return text.left(offset).count('\n') + 1; };
    if (const qsizetype bad = text.indexOf(QChar::ReplacementCharacter); bad >= 0)
        throw Error(say("%1:%2: this line is not UTF-8; save the file as UTF-8", path, lineOf(bad)));
    // toml++ limits nested brackets to 256, but follows a dotted key until the stack ends.
    static const QRegularExpression deepKey(
        R"((?<![\w\\-])(?:(?:[\w-]++|"[^"\\\n]*+(?:\\.[^"\\\n]*+)*+"|'[^'\n]*+')[ \t]*+\.[ \t]*+){16})");
    if (const qsizetype deep = text.indexOf(deepKey); deep >= 0)
        throw Error(say("%1:%2: a key may have 16 dotted parts at most", path, lineOf(deep)));
    try {
        return toml::parse(text.toStdString());
    } catch (const toml::parse_error& error) {
        // Only the key is repeated: the value could hold a password.
        static const QRegularExpression assignment(R"(^\s*([\w.-]+)\s*=)");
        const int line = static_cast<int>(error.source().begin.line);
        const QString key = assignment.match(text.section('\n', line - 1, line - 1)).captured(1);
        throw Error(say("%1:%2: %3%4", path, line, key.isEmpty() ? key : key + ": ", error.what()));
    }
}

TomlSection::TomlSection(const toml::table& table, QString file, QString path)
    : m_table(&table), m_file(std::move(file)), m_path(std::move(path))
{
}

void TomlSection::allowOnly(const QStringList& known) const
{
    for (const QString& key : keys()) {
        if (!known.contains(key))
            fail(key, "unknown key; expected one of " + known.join(", "));
    }
}

QStringList TomlSection::keys() const
{
    QStringList names;
    for (const auto& entry : *m_table)
        names << QString::fromStdString(std::string(entry.first.str()));
    return names;
}

QString TomlSection::text(const QString& key) const
{
    const toml::node* node = find(key);
    if (node && !node->is_string())
        fail(key, "expected text in quotes");
    return node ? QString::fromStdString(node->as_string()->get()).trimmed() : QString();
}

QString TomlSection::requiredText(const QString& key) const
{
    QString value = text(key);
    if (value.isEmpty())
        fail(key, "missing; expected text in quotes");
    return value;
}

QStringList TomlSection::texts(const QString& key) const
{
    const toml::node* node = find(key);
    if (!node)
        return {};
    if (!node->is_array() || (!node->as_array()->empty() && !node->is_homogeneous(toml::node_type::string)))
        fail(key, R"(expected a list of texts, such as ["a", "b"])");
    QStringList values;
    for (const toml::node& item : *node->as_array())
        values << QString::fromStdString(item.as_string()->get());
    return values;
}

std::optional<bool> TomlSection::flag(const QString& key) const
{
    const toml::node* node = find(key);
    if (node && !node->is_boolean())
        fail(key, "expected true or false");
    return node ? node->value<bool>() : std::nullopt;
}

std::optional<double> TomlSection::number(const QString& key) const
{
    const toml::node* node = find(key);
    if (!node)
        return std::nullopt;
    const double value = node->value_or(-1.0);
    if (!node->is_number() || !std::isfinite(value) || value < 0)
        fail(key, "expected a number, zero or more, without quotes");
    return value;
}

std::optional<Seconds> TomlSection::duration(const QString& key) const
{
    const toml::node* node = find(key);
    if (!node)
        return std::nullopt;
    const auto value = node->is_string() ? parseDuration(text(key)) : std::nullopt;
    if (!value)
        fail(key, R"(expected a duration with its unit, such as "30s", "5m" or "2h")");
    return value;
}

std::optional<TomlSection> TomlSection::section(const QString& key) const
{
    const toml::node* node = find(key);
    if (node && !node->is_table())
        fail(key, say("expected a table, written [%1]", pathTo(key)));
    return node ? std::optional(TomlSection(*node->as_table(), m_file, pathTo(key))) : std::nullopt;
}

std::vector<TomlSection> TomlSection::sections(const QString& key) const
{
    const toml::node* node = find(key);
    if (!node || (node->is_array() && node->as_array()->empty()))
        return {};
    if (!node->is_array_of_tables())
        fail(key, say("expected a list of tables, each written [[%1]]", pathTo(key)));
    std::vector<TomlSection> found;
    for (const toml::node& item : *node->as_array())
        found.emplace_back(*item.as_table(), m_file, pathTo(key));
    return found;
}

void TomlSection::fail(const QString& key, const QString& problem) const
{
    const toml::node* node = find(key);
    throw Error(say("%1:%2: %3: %4", m_file, (node ? node : m_table)->source().begin.line, pathTo(key), problem));
}

const toml::node* TomlSection::find(const QString& key) const
{
    return m_table->get(key.toStdString());
}

QString TomlSection::pathTo(const QString& key) const
{
    return m_path.isEmpty() ? key : m_path + '.' + key;
}

} // namespace qs
