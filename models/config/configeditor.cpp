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

const toml::node* nodeAt(const toml::node& root, const QStringList& keys)
{
    const toml::node* node = &root;
    for (const QString& key : keys)
        node = node ? childOf(*node, key) : nullptr;
    return node;
}

/// Where pieces of the text begin and end. The last comes first, so that cutting one moves no other.
using TextSpans = std::map<qsizetype, qsizetype, std::greater<>>;

/// All that spells a table or a value: headers, keys and values, wherever in the file they stand.
void collectSpans(const QString& text, const toml::node& node, TextSpans& spans)
{
    const qsizetype start = offsetOf(text, node.source().begin);
    const toml::table* table = node.as_table();
    if (table && !table->is_inline()) {
        if (hasHeader(text, *table))
            spans[start] = offsetOf(text, node.source().end);
        for (const auto& entry : *table)
            collectSpans(text, entry.second, spans);
    } else if (node.is_array_of_tables() && !node.as_array()->front().as_table()->is_inline()) {
        for (const toml::node& each : *node.as_array())
            collectSpans(text, each, spans);
    } else {
        // Its key, dotted or not, opens its line.
        qsizetype key = lineStartOf(text, node.source().begin);
        while (text[key].isSpace())
            ++key;
        spans[key] = offsetOf(text, node.source().end);
    }
}

/// Whether the node's children stand between its braces or brackets, with commas.
bool isBracketed(const toml::node& node)
{
    if (const auto* list = node.as_array())
        return !list->is_array_of_tables() || list->front().as_table()->is_inline();
    return node.is_table() && node.as_table()->is_inline();
}

/// Cuts an item of such a list, with one comma beside it.
void cutItem(QString& text, qsizetype from, qsizetype to)
{
    static const QRegularExpression after(R"(\G\s*,[ \t]*)");
    static const QRegularExpression before(R"(,[ \t]*\z)");
    if (const auto comma = after.match(text, to); comma.hasMatch())
        to = comma.capturedEnd();
    else if (const auto earlier = before.match(text.left(from)); earlier.hasMatch())
        from = earlier.capturedStart();
    text.remove(from, to - from);
}

/// The last of the values that stand right under a table's header; null if there is none.
const toml::node* lastValueOf(const toml::table& table)
{
    const toml::node* last = nullptr;
    for (const auto& [key, value] : table) {
        if ((value.is_value() || isBracketed(value)) && (!last || last->source().end < value.source().end))
            last = &value;
    }
    return last;
}

qsizetype afterOwnKeys(const QString& text, const toml::table& table)
{
    const toml::node* last = lastValueOf(table);
    return lineEndOf(text, last ? last->source().end : table.source().begin);
}

QString indentOfKeys(const QString& text, const toml::table& table)
{
    static const QRegularExpression indent(R"(\G[ \t]*)");
    const toml::node* last = lastValueOf(table);
    return last ? indent.match(text, lineStartOf(text, last->source().begin)).captured() : QString();
}

/// The end of the last line that belongs to a table or to one inside it.
qsizetype endOfTable(const QString& text, const toml::node& table)
{
    TextSpans spans;
    collectSpans(text, table, spans);
    return text.indexOf('\n', spans.begin()->second) + 1;
}

void setRetryKeys(ConfigEditor& editor, const QStringList& operation, const QString& assignments)
{
    QStringList columns;
    for (const Assignment& each : parseAssignments(assignments))
        columns << each.name;
    editor.set(operation, "sql", tomlTexts({OwnTable::retryStatement(assignments)}));
    editor.set(operation, "changes", tomlTexts(columns));
}

} // namespace

QString tomlTexts(const QStringList& texts)
{
    QStringList written;
    for (const QString& text : texts)
        written << tomlText(text);
    return '[' + written.join(", ") + ']';
}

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
        m_text.insert(afterOwnKeys(m_text, *home), indentOfKeys(m_text, *home) + pair + '\n');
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
    if (list && list->is_array() && list->as_array()->empty())
        m_text.insert(offsetOf(m_text, list->source().begin) + 1, say("{ %1 }", pairs.join(", ")));
    else if (list && list->is_array_of_tables() && list->as_array()->back().as_table()->is_inline())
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
    remove({"source", QString::number(sourceIndex(name))});
}

void ConfigEditor::remove(const QStringList& keys)
{
    const toml::table root = parseToml(m_text, m_path);
    const toml::node* node = nodeAt(root, keys);
    if (!node)
        return;
    const toml::node& parent = *nodeAt(root, keys.first(keys.size() - 1));
    if (isBracketed(parent)) {
        const toml::table* table = parent.as_table();
        const auto begin = table ? table->find(keys.back().toStdString())->first.source().begin : node->source().begin;
        return cutItem(m_text, offsetOf(m_text, begin), offsetOf(m_text, node->source().end));
    }
    for (qsizetype depth = 1; depth < keys.size(); ++depth) {
        if (isBracketed(*nodeAt(root, keys.first(depth))))
            throw Error(say("%1 has %2 as a dotted key in braces; remove it in an editor", m_path, keys.join('.')));
    }
    TextSpans cuts;
    collectSpans(m_text, *node, cuts);
    for (auto [start, to] : cuts) {
        qsizetype from = start;
        while (m_text[to] == ' ' || m_text[to] == '\t')
            ++to;
        if (m_text[to] == '\n') {
            from = from == 0 ? 0 : m_text.lastIndexOf('\n', from - 1) + 1;
            ++to;
        }
        m_text.remove(from, to - from);
    }
    // The empty line that set a table apart goes with it.
    const qsizetype gap = cuts.empty() || !node->is_table() ? 0 : cuts.rbegin()->first;
    if (gap >= 2 && m_text.mid(gap - 2, 2) == u"\n\n" && (gap == m_text.size() || m_text[gap] == '\n'))
        m_text.remove(gap - 1, 1);
}

void ConfigEditor::setSecret(const QStringList& table, const QString& key, const Secret& secret)
{
    const QString kept = !secret.keychainEntry.isEmpty() ? key + "_keychain"
                         : !secret.variable.isEmpty()    ? key + "_env"
                                                         : "";
    if (!kept.isEmpty())
        set(table, kept, tomlText(secret.keychainEntry + secret.variable));
    for (const QString& form : {key, key + "_env", key + "_keychain"}) {
        if (form != kept)
            remove(table + QStringList{form});
    }
}

void ConfigEditor::putWebhook(const Webhook& webhook, const QString& replaces)
{
    const toml::table root = parseToml(m_text, m_path);
    const std::vector<Webhook> all = readNoticeSettings({root, m_path}).webhooks;
    const qsizetype index = replaces.isEmpty() ? std::ssize(all) : webhookIndex(replaces);
    const QString kind = tomlText(webhookKindNames[webhook.kind]);
    if (replaces.isEmpty())
        append("webhook", {{"name", tomlText(webhook.name)}, {"kind", kind}});
    const Webhook before = replaces.isEmpty() ? Webhook{webhook.name, webhook.kind} : all.at(index);
    const QStringList table{"webhook", QString::number(index)};
    // One without a name is called after its kind.
    if (webhook.name != before.name || webhook.kind != before.kind) {
        set(table, "name", tomlText(webhook.name));
        set(table, "kind", kind);
    }
    if (webhook.url != before.url) {
        setSecret(table, "url", webhook.url);
        // PagerDuty's own addresses are no secret.
        if (webhook.url == Secret{pagerDutyEuropeAddress})
            set(table, "url", tomlText(webhook.url.text));
    }
    if (webhook.routingKey != before.routingKey)
        setSecret(table, "routing_key", webhook.routingKey);
    if (webhook.criticalOnly != before.criticalOnly)
        set(table, "severity", tomlText(webhook.criticalOnly ? "critical" : "warning"));
    for (const auto& [key, list] : {std::pair{"sources", &Webhook::sources}, {"queues", &Webhook::queues}}) {
        if ((webhook.*list).isEmpty() && !(before.*list).isEmpty())
            remove(table + QStringList{key});
        else if (webhook.*list != before.*list)
            set(table, key, tomlTexts(webhook.*list));
    }
}

void ConfigEditor::removeWebhook(const QString& name)
{
    remove({"webhook", QString::number(webhookIndex(name))});
}

qsizetype ConfigEditor::webhookIndex(const QString& name) const
{
    const toml::table root = parseToml(m_text, m_path);
    const auto webhooks = readNoticeSettings({root, m_path}).webhooks;
    const auto found = std::ranges::find(webhooks, name, &Webhook::name);
    if (found == webhooks.end())
        throw Error(say("%1 no longer has a webhook named \"%2\"", m_path, name));
    return found - webhooks.begin();
}

std::vector<OwnTable> ConfigEditor::ownTables() const
{
    const toml::table root = parseToml(m_text, m_path);
    std::vector<OwnTable> tables;
    for (const TomlSection& section : TomlSection(root, m_path).sections("system")) {
        if (section.has("table"))
            tables.push_back(OwnTable::read(section));
    }
    return tables;
}

qsizetype ConfigEditor::tableIndex(const OwnTable& table) const
{
    const toml::table root = parseToml(m_text, m_path);
    const auto sections = TomlSection(root, m_path).sections("system");
    const auto found = std::ranges::find_if(sections, [&](const TomlSection& each) {
        return each.text("table") == table.description.table && each.text("source") == table.source &&
               each.text("name") == table.description.name;
    });
    if (found == sections.end())
        throw Error(say("%1 no longer describes %2", m_path, table.description.table));
    return found - sections.begin();
}

void ConfigEditor::putTable(const OwnTable& table, const std::optional<OwnTable>& replaces)
{
    if (!replaces)
        append("system", table.description.toToml(table.source));
    const OwnTable before = replaces.value_or(OwnTable{table.description, table.source});
    const QString index = QString::number(tableIndex(before));
    const auto valuesOf = [](const Proposal& description) {
        QMap<QString, QString> values = description.expressions;
        values.insert({{"name", description.name}, {"table", description.table}});
        return values;
    };
    const auto values = valuesOf(table.description);
    for (const auto& [key, value] : values.asKeyValueRange()) {
        if (value == valuesOf(before.description).value(key))
            continue;
        if (value.isEmpty())
            remove({"system", index, key});
        else
            set({"system", index}, key, tomlText(value));
    }
    if (table.retry != before.retry && !before.hasHandWrittenRetry)
        putRetry(index, table.retry);
}

void ConfigEditor::putRetry(const QString& index, const QString& assignments)
{
    const toml::table root = parseToml(m_text, m_path);
    const auto operations = TomlSection(root, m_path).sections("system").at(index.toULongLong()).sections("operation");
    const auto retry = std::ranges::find_if(operations, [](const auto& each) { return each.text("name") == u"retry"; });
    const QStringList place{"system", index, "operation", QString::number(retry - operations.begin())};
    if (assignments.isEmpty())
        return remove(place);
    const toml::table& system = *nodeAt(root, place.first(2))->as_table();
    const toml::node* list = childOf(system, "operation");
    const QString item = R"({ name = "retry" })";
    if (retry != operations.end())
        return setRetryKeys(*this, place, assignments);
    if (list && isBracketed(*list))
        m_text.insert(
            offsetOf(m_text, operations.empty() ? list->source().begin : list->as_array()->back().source().end) +
                (operations.empty() ? 1 : 0),
            operations.empty() ? item : ", " + item);
    else if (system.is_inline())
        set(place.first(2), "operation", '[' + item + ']');
    else
        m_text.insert(endOfTable(m_text, system), "\n[[system.operation]]\nname = \"retry\"\n");
    set(place, "where", tomlText(OwnTable::retryCondition));
    setRetryKeys(*this, place, assignments);
}

void ConfigEditor::removeTable(const OwnTable& table)
{
    remove({"system", QString::number(tableIndex(table))});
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
