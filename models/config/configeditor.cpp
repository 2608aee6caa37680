#include "models/config/configeditor.h"

#include "models/figures/format.h"
#include "models/files/files.h"
#include "models/files/tomlsection.h"

#include <QDir>
#include <QFileInfo>
#include <QRegularExpression>
#include <QStringConverter>
#include <QStringEncoder>
#include <QTextStream>

#include <map>
#include <sstream>

namespace qs {

namespace {

/// The parser counts lines from 1, and columns in code points from 1.
qsizetype offsetOf(const QString& text, toml::source_position position)
{
    qsizetype offset = 0;
    for (size_t line = 1; line < position.line; ++line)
        offset = text.indexOf('\n', offset) + 1;
    for (size_t column = 1; column < position.column && offset < text.size(); ++column)
        offset += text[offset].isHighSurrogate() ? 2 : 1;
    return offset;
}

qsizetype lineStartOf(const QString& text, toml::source_position position)
{
    return offsetOf(text, {position.line, 1});
}

qsizetype lineEndOf(const QString& text, toml::source_position position)
{
    return text.indexOf('\n', lineStartOf(text, position)) + 1;
}

QString dottedKey(const QStringList& keys)
{
    static const QRegularExpression bare("^[A-Za-z0-9_-]+$");
    QStringList written;
    for (const QString& key : keys)
        written << (bare.match(key).hasMatch() ? key : tomlText(key));
    return written.join('.');
}

/// A key of an array is an index.
const toml::node* childOf(const toml::node& node, const QString& key)
{
    if (const auto* array = node.as_array())
        return array->get(key.toULongLong());
    return node.is_table() ? node.as_table()->get(key.toStdString()) : nullptr;
}

/// Whether the table has a [header] of its own, and not only a mention in a longer one.
bool hasHeader(const QString& text, const toml::table& table)
{
    const qsizetype start = offsetOf(text, table.source().begin);
    const auto ownsLine = [&](const auto& entry) {
        return !entry.second.is_value() && entry.second.source().begin.line == table.source().begin.line;
    };
    return text.mid(start, 1) == u"[" && std::none_of(table.begin(), table.end(), ownsLine);
}

} // namespace

QString tomlText(const QString& text)
{
    std::ostringstream out;
    out << toml::toml_formatter(toml::value<std::string>(text.toStdString()),
                                toml::format_flags::allow_unicode_strings);
    return QString::fromStdString(out.str());
}

ConfigEditor::ConfigEditor(QString path) : m_path(std::move(path))
{
    if (!QFileInfo::exists(m_path))
        return;
    const QByteArray bytes = readTomlBytes(m_path);
    const auto marked = QStringConverter::encodingForData(bytes);
    m_hasBom = marked.has_value();
    m_encoding = marked.value_or(m_encoding);
    m_text = QTextStream(bytes).readAll();
    m_hasCrLf = m_text.contains("\r\n");
    m_text.replace("\r\n", "\n");
    if (!m_text.isEmpty() && !m_text.endsWith('\n'))
        m_text += '\n';
}

void ConfigEditor::set(const QStringList& table, const QString& key, const QString& value)
{
    const toml::table root = parseToml(m_text, m_path);
    const QStringList keys = table + QStringList{key};
    // The deepest table that a new key can be written into, and how many keys lead to it.
    const toml::table* home = nullptr;
    qsizetype homeDepth = 0;
    const toml::node* node = &root;
    qsizetype depth = 0;
    for (; depth < keys.size() && childOf(*node, keys[depth]); ++depth) {
        node = childOf(*node, keys[depth]);
        if (const auto* found = node->as_table(); found && (found->is_inline() || hasHeader(m_text, *found))) {
            home = found;
            homeDepth = depth + 1;
        }
    }
    if (depth == keys.size()) {
        const qsizetype start = offsetOf(m_text, node->source().begin);
        m_text.replace(start, offsetOf(m_text, node->source().end) - start, value);
        return;
    }
    const QString pair = say("%1 = %2", dottedKey(keys.mid(homeDepth)), value);
    const bool madeByDottedKeys =
        depth == table.size() && !m_text.mid(lineStartOf(m_text, node->source().begin)).trimmed().startsWith('[');
    if (home && home->is_inline())
        m_text.insert(offsetOf(m_text, home->source().begin) + 1, ' ' + pair + (home->empty() ? " " : ","));
    else if (home && (homeDepth == table.size() || madeByDottedKeys))
        m_text.insert(lineEndOf(m_text, home->source().begin), pair + '\n');
    else if (madeByDottedKeys)
        m_text.insert(lineStartOf(m_text, node->source().begin), pair + '\n');
    else
        m_text += say("\n[%1]\n%2 = %3\n", dottedKey(table), dottedKey({key}), value);
}

void ConfigEditor::append(const QString& name, const QList<std::pair<QString, QString>>& values)
{
    QStringList pairs;
    for (const auto& [key, value] : values)
        pairs << say("%1 = %2", key, value);
    const toml::table root = parseToml(m_text, m_path);
    const toml::node* list = childOf(root, name);
    if (list && list->is_array_of_tables() && list->as_array()->back().as_table()->is_inline())
        m_text.insert(offsetOf(m_text, list->as_array()->back().source().end), say(", { %1 }", pairs.join(", ")));
    else
        m_text += say("%1[[%2]]\n%3\n", m_text.isEmpty() ? "" : "\n", name, pairs.join('\n'));
}

void ConfigEditor::putSource(const SavedSource& source, const QString& replaces)
{
    const auto valuesOf = [](const SavedSource& each) {
        return QList<std::pair<QString, QString>>{{"name", tomlText(each.name)},
                                                  {"url", tomlText(each.url)},
                                                  {"action_url", tomlText(each.actionUrl)},
                                                  {"read_only", each.readOnly ? "true" : "false"},
                                                  {"keychain", each.usesKeychain ? "true" : "false"},
                                                  {"password_command", tomlText(each.passwordCommand)},
                                                  {"ssh", tomlText(each.ssh)}};
    };
    const qsizetype index = replaces.isEmpty() ? -1 : sourceIndex(replaces);
    const toml::table root = parseToml(m_text, m_path);
    const auto before = valuesOf(index < 0 ? SavedSource() : readSources({root, m_path}).at(index));
    auto changed = valuesOf(source);
    changed.removeIf([&](const auto& value) { return before.contains(value); });
    if (index < 0)
        return append("source", changed);
    // Descriptions that are for this source follow it to its new name.
    for (size_t system = 0; root["system"].is_array() && system < root["system"].as_array()->size(); ++system) {
        if (source.name != replaces && root["system"][system]["source"] == replaces.toStdString())
            set({"system", QString::number(system)}, "source", tomlText(source.name));
    }
    for (const auto& [key, value] : std::as_const(changed))
        set({"source", QString::number(index)}, key, value);
}

void ConfigEditor::removeSource(const QString& name)
{
    const toml::table root = parseToml(m_text, m_path);
    const toml::table& source = *root["source"][sourceIndex(name)].as_table();
    if (source.is_inline())
        throw Error(say("%1 lists its sources in braces; remove this one in an editor", m_path));
    // Last first, so that the places of the others hold. Comments stay.
    std::map<qsizetype, qsizetype, std::greater<>> cuts;
    const qsizetype header = offsetOf(m_text, source.source().begin);
    cuts[header] = m_text.indexOf("]]", header) + 2;
    for (const auto& [key, value] : source)
        cuts[offsetOf(m_text, key.source().begin)] = offsetOf(m_text, value.source().end);
    for (auto [from, to] : cuts) {
        while (m_text[to] == ' ')
            ++to;
        m_text.remove(from, to - from + (m_text[to] == '\n' ? 1 : 0));
    }
}

qsizetype ConfigEditor::sourceIndex(const QString& name) const
{
    const toml::table root = parseToml(m_text, m_path);
    const auto sources = readSources({root, m_path});
    const auto found = std::find_if(sources.begin(), sources.end(), [&](auto& each) { return each.name == name; });
    if (found == sources.end())
        throw Error(say("%1 no longer has a source named \"%2\"", m_path, name));
    return found - sources.begin();
}

Config ConfigEditor::save(const RuleBook& defaultRules) const
{
    Config config = parseConfig(m_text, m_path, defaultRules);
    QStringEncoder encoder(m_encoding, m_hasBom ? QStringConverter::Flag::WriteBom : QStringConverter::Flag::Default);
    QDir().mkpath(QFileInfo(m_path).path());
    saveFile(m_path, encoder(m_hasCrLf ? QString(m_text).replace("\n", "\r\n") : m_text));
    return config;
}

} // namespace qs
