#include "views/dialogs/webhookdialog.h"

#include "models/monitor/savedsecrets.h"
#include "views/dialogs/dialogparts.h"
#include "views/dialogs/secretfield.h"

#include <QComboBox>
#include <QFormLayout>

namespace qs {

namespace {

struct WebhookWords {
    const char* secret;
    const char* example;
    const char* variable;
    const char* help;
};

/// By Webhook::Kind.
constexpr WebhookWords webhookWords[]{
    {"Address", "https://hooks.slack.com/services/…", "SLACK_WEBHOOK_URL",
     "The Webhook URL of a Slack app's incoming webhook."},
    {"Routing key", "The integration key", "PAGERDUTY_KEY", "The key of a service's Events API v2 integration."},
    {"Address", "https://ops.example.com/queuescope", "WEBHOOK_URL",
     "It gets a POST when an incident opens, is acknowledged and ends."}};

/// A list that was not touched stays as it is, since a name may hold a comma.
QStringList typedPatterns(const QLineEdit& field, const QStringList& before)
{
    if (field.text() == before.join(", "))
        return before;
    QStringList patterns;
    for (const QString& piece : field.text().split(',')) {
        if (!piece.trimmed().isEmpty())
            patterns << piece.trimmed();
    }
    return patterns;
}

} // namespace

QString describeWebhookTest(const QString& error)
{
    return error.isEmpty() ? "The test arrived." : "Failed: " + error;
}

WebhookDialog::WebhookDialog(Fleet& fleet, Webhook edited, QWidget* parent)
    : QDialog(parent), m_fleet(fleet), m_before(std::move(edited)), m_form(new QFormLayout(this)),
      m_kind(namedChoice("webhookKind", webhookKindTitles)), m_name(hintedField("webhookName", "By default, its kind")),
      m_secretLabel(new QLabel), m_secret(new SecretField("webhook")), m_help(hintLabel({})),
      m_region(namedChoice("webhookRegion", {"United States", "Europe"})),
      m_severity(namedChoice("webhookSeverity", {"Warnings and critical incidents", "Only critical incidents"})),
      m_sources(hintedField("webhookSources", "All; or names with commas, such as prod*")),
      m_queues(hintedField("webhookQueues", "All; or names with commas, such as billing.*, invoices")),
      m_result(resultLabel("webhookResult", 1))
{
    const bool isNew = m_before.name.isEmpty();
    setWindowTitle(isNew ? "Add a webhook" : "Edit the webhook " + oneLine(m_before.name));
    m_kind->setCurrentIndex(isNew ? Webhook::Slack : m_before.kind);
    m_name->setText(m_before.name);
    m_severity->setCurrentIndex(m_before.criticalOnly ? 1 : 0);
    m_sources->setText(m_before.sources.join(", "));
    m_queues->setText(m_before.queues.join(", "));
    if (m_before.kind == Webhook::PagerDuty && m_before.url != Secret{pagerDutyAddress}) {
        if (m_before.url != Secret{pagerDutyEuropeAddress})
            m_region->addItem("The address in the config file");
        m_region->setCurrentIndex(m_region->count() - 1);
    }

    QDialogButtonBox* buttons = acceptButtons(this, isNew ? "Add the webhook" : "Save the webhook", "saveWebhook");
    QPushButton* test = sideButton("Send a &test", "testWebhook");
    test->setToolTip("Triggers and resolves a test incident, which may page whoever is on call");
    buttons->addButton(test, QDialogButtonBox::ResetRole);
    m_form->addRow("&Kind", m_kind);
    m_form->addRow("&Name", m_name);
    m_form->addRow(m_secretLabel, m_secret);
    m_form->addRow("", m_help);
    m_form->addRow("&Region", m_region);
    m_form->addRow("S&end", m_severity);
    m_form->addRow("Of &sources", m_sources);
    m_form->addRow("Of &queues", m_queues);
    m_form->addRow(m_result);
    m_form->addRow(buttons);
    sizeToContent(this, 620);

    connect(m_kind, &QComboBox::currentIndexChanged, this, &WebhookDialog::showKind);
    connect(test, &QPushButton::clicked, this, &WebhookDialog::sendTest);
    connect(fleet.notifier(), &Notifier::tested, this, [this](const QString& name, const QString& error) {
        if (name == m_tested)
            m_result->setText(describeWebhookTest(error));
    });
    showKind();
}

Webhook::Kind WebhookDialog::kind() const
{
    return static_cast<Webhook::Kind>(m_kind->currentIndex());
}

void WebhookDialog::showKind()
{
    const WebhookWords& words = webhookWords[kind()];
    const bool isPagerDuty = kind() == Webhook::PagerDuty;
    m_secretLabel->setText(words.secret);
    m_help->setText(words.help);
    m_secret->describe(words.secret, words.example, words.variable);
    // One service's secret is never sent to another.
    m_secret->showSaved(kind() != m_before.kind ? Secret() : isPagerDuty ? m_before.routingKey : m_before.url);
    m_form->setRowVisible(m_region, isPagerDuty);
}

Webhook WebhookDialog::typed() const
{
    const QString name = m_name->text().trimmed();
    Webhook webhook{.name = name.isEmpty() ? webhookKindNames[kind()] : name,
                    .kind = kind(),
                    .url = m_secret->secret(),
                    .criticalOnly = m_severity->currentIndex() == 1,
                    .sources = typedPatterns(*m_sources, m_before.sources),
                    .queues = typedPatterns(*m_queues, m_before.queues)};
    if (!webhook.url.isSet())
        throw Error("it needs its " + m_secretLabel->text().toLower());
    if (kind() == Webhook::PagerDuty) {
        const Secret addresses[]{{pagerDutyAddress}, {pagerDutyEuropeAddress}, m_before.url};
        webhook.routingKey = std::exchange(webhook.url, addresses[m_region->currentIndex()]);
    } else if (!webhook.url.text.isEmpty()) {
        webAddress(webhook.url);
    }
    return webhook;
}

void WebhookDialog::sendTest()
{
    try {
        Webhook webhook = typed();
        // Its own name, so that the answer to an earlier test is not taken for this one's.
        webhook.name = m_tested = newToken();
        m_result->setText("Sending…");
        m_fetch = requestSecrets({webhook}, [this](const auto& fetched) { m_fleet.notifier()->sendTest(fetched); });
    } catch (const Error& error) {
        m_result->setText("Not sent: " + error.message());
    }
}

void WebhookDialog::accept()
{
    try {
        const Webhook webhook = typed();
        const auto& all = m_fleet.config().notices.webhooks;
        if (webhook.name != m_before.name && std::ranges::find(all, webhook.name, &Webhook::name) != all.end())
            throw Error(say("there is already a webhook named \"%1\"", webhook.name));
        m_tested.clear();
        m_result->setText("Saving…");
        QPushButton* save = findChild<QPushButton*>("saveWebhook");
        save->setEnabled(false);
        saveWithSecrets(
            m_fleet, {webhook.url, webhook.routingKey},
            [webhook, replaces = m_before.name](ConfigEditor& editor) { editor.putWebhook(webhook, replaces); }, this,
            [this, save](const QString& error) {
                save->setEnabled(true);
                if (error.isEmpty())
                    QDialog::accept();
                else
                    m_result->setText("Not saved: " + error);
            });
    } catch (const Error& error) {
        m_result->setText("Not saved: " + error.message());
    }
}

} // namespace qs
