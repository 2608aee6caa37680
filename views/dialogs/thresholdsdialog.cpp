#include "views/dialogs/thresholdsdialog.h"

#include "models/alerts/registry.h"
#include "models/config/configeditor.h"
#include "models/rules/rule.h"
#include "views/dialogs/dialogparts.h"
#include "views/theme.h"

#include <QCheckBox>
#include <QComboBox>
#include <QDialog>
#include <QFormLayout>
#include <QFrame>
#include <QGridLayout>
#include <QLineEdit>
#include <QLocale>
#include <QScrollArea>

#include <set>

namespace qs {

namespace {

/// Exact, unlike the figures that the window rounds.
QString durationSetting(double seconds)
{
    for (const auto& [unit, size] : {std::pair{"d", 86400.0}, {"h", 3600.0}, {"m", 60.0}}) {
        if (seconds > 0 && std::fmod(seconds, size) == 0)
            return say("%1%2", seconds / size, unit);
    }
    return say("%1s", seconds);
}

QString settingText(const RuleSettings& settings, const Limits& limits, const QString& key)
{
    if (key == u"enabled")
        return limits.enabled ? "true" : "false";
    if (key == u"hold")
        return durationSetting(limits.hold.count());
    if (key == u"target")
        return limits.target
                   ? say("%1% within %2", limits.target->share * 100, durationSetting(limits.target->within.count()))
                   : QString();
    const auto value = key == u"warning" ? std::optional(limits.warning) : limits.critical;
    if (!value || !settings.hasThresholds())
        return {};
    return settings.unit == LimitUnit::Duration ? durationSetting(*value) : QString::number(*value, 'g', 15);
}

} // namespace

ThresholdsDialog::ThresholdsDialog(Fleet& fleet, QWidget* parent)
    : QDialog(parent), m_fleet(fleet), m_scope(new QComboBox), m_result(resultLabel("thresholdResult", 1))
{
    setWindowTitle("Thresholds");
    resize(760, 640);
    std::set<QString> queues;
    for (const auto& monitor : fleet.monitors()) {
        for (const QueueId& queue : monitor->queues())
            queues.insert(queue.name);
    }
    m_scope->setObjectName("thresholdScope");
    m_scope->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    m_scope->addItem("All queues");
    for (const QString& queue : queues)
        m_scope->addItem("Only " + oneLine(queue), queue);

    auto* scroll = new QScrollArea;
    scroll->setWidgetResizable(true);
    scroll->setFrameShape(QFrame::NoFrame);
    scroll->setFocusPolicy(Qt::NoFocus);
    scroll->setWidget(buildGrid());
    m_result->setText(say("Changes go to %1, and its comments stay.", fleet.config().path));

    auto* layout = new QFormLayout(this);
    layout->setContentsMargins(18, 16, 18, 14);
    const QString served = describeServedSources(fleet, "thresholds");
    if (!served.isEmpty())
        layout->addRow(warningLabel("servedSources", served));
    layout->addRow("&For", m_scope);
    layout->addRow(scroll);
    layout->addRow(m_result);
    layout->addRow(
        acceptButtons(this, served.isEmpty() ? "Save the thresholds" : "Save in this config file", "saveThresholds"));
    connect(m_scope, &QComboBox::currentIndexChanged, this, [this] {
        keepChanges();
        showScope();
    });
    showScope();
}

QWidget* ThresholdsDialog::buildGrid()
{
    auto* grid = new QWidget;
    auto* layout = new QGridLayout(grid);
    constexpr int measureColumn = 3;
    const QStringList headings{"Rule", "Warning", "Critical", "", "Must last"};
    for (int column = 0; column < headings.size(); ++column)
        layout->addWidget(plainLabel(headings[column], TextStyle::Muted), 0, column);
    for (const QString& rule : m_fleet.config().rules.keys()) {
        RuleRow& row = m_rows.emplace_back(RuleRow{rule, new QCheckBox(rule)});
        const int line = layout->rowCount();
        layout->addWidget(row.enabled, line, 0);
        const auto known =
            std::find_if(allRules().begin(), allRules().end(), [&](const Rule& each) { return each.id == rule; });
        row.measure = plainLabel(known->measure, TextStyle::Muted);
        layout->addWidget(row.measure, line, measureColumn);
        if (known->defaults.unit == LimitUnit::WaitTarget)
            layout->addWidget(row.fields["target"] = hintedField(rule + " target", "None, or 99% within 30s"), line, 1,
                              1, 2);
        for (const auto& [key, column] : {std::pair{QString("warning"), 1}, {"critical", 2}, {"hold", 4}}) {
            if (key != u"hold" && !known->defaults.hasThresholds())
                continue;
            QLineEdit* field = row.fields[key] = hintedField(rule + ' ' + key, "never");
            field->setAccessibleName(field->objectName());
            layout->addWidget(field, line, column);
        }
    }
    layout->setRowStretch(layout->rowCount(), 1);
    return grid;
}

void ThresholdsDialog::showScope()
{
    m_queue = m_scope->currentData().toString();
    for (const RuleRow& row : m_rows) {
        const RuleSettings settings = m_fleet.config().rules[row.rule];
        const auto textOf = [&](const QString& key) {
            const auto changed = m_changes.find({m_queue, row.rule, key});
            return changed != m_changes.end() ? changed->second
                                              : settingText(settings, settings.forQueue(m_queue), key);
        };
        const bool applies = m_queue.isEmpty() || settings.allowsQueueOverrides;
        row.enabled->setChecked(textOf("enabled") == u"true");
        row.enabled->setVisible(applies);
        row.measure->setVisible(applies);
        for (const auto& [key, field] : row.fields.asKeyValueRange()) {
            field->setText(textOf(key));
            field->setVisible(applies);
        }
    }
}

void ThresholdsDialog::keepChanges()
{
    for (const RuleRow& row : m_rows) {
        const RuleSettings settings = m_fleet.config().rules[row.rule];
        const auto keep = [&](const QString& key, const QString& text) {
            if (text == settingText(settings, settings.forQueue(m_queue), key))
                m_changes.erase({m_queue, row.rule, key});
            else
                m_changes[{m_queue, row.rule, key}] = text;
        };
        keep("enabled", row.enabled->isChecked() ? "true" : "false");
        for (const auto& [key, field] : row.fields.asKeyValueRange())
            keep(key, field->text().trimmed());
    }
}

void ThresholdsDialog::accept()
{
    keepChanges();
    try {
        ConfigEditor editor(m_fleet.config().path);
        for (const auto& [place, text] : m_changes) {
            const auto& [queue, rule, key] = place;
            // What is no number goes in as text, for the config's own checks to judge.
            bool isNumber = false;
            const double number = QLocale::c().toDouble(text, &isNumber);
            const QString value = key == u"enabled" ? text
                                  : isNumber        ? QString::number(number, 'g', 15)
                                                    : tomlText(text);
            editor.set(queue.isEmpty() ? QStringList{"rules", rule} : QStringList{"rules", rule, "queue", queue}, key,
                       value);
        }
        if (!m_changes.empty())
            m_fleet.adopt(editor.save(defaultRuleBook()));
        QDialog::accept();
    } catch (const Error& error) {
        m_result->setText("Not saved: " + error.message());
    }
}

} // namespace qs
