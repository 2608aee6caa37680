#include "views/dialogs/noticesdialog.h"

#include "models/monitor/savedsecrets.h"
#include "views/dialogs/dialogparts.h"
#include "views/dialogs/entrylist.h"
#include "views/dialogs/webhookdialog.h"

#include <QBoxLayout>

namespace qs {

static QString describeRouting(const Webhook& webhook)
{
    QStringList parts{webhookKindTitles[webhook.kind],
                      webhook.criticalOnly ? "only critical" : "warnings and critical"};
    parts << (webhook.sources.isEmpty() ? "all sources" : "sources " + webhook.sources.join(", "));
    parts << (webhook.queues.isEmpty() ? "all queues" : "queues " + webhook.queues.join(", "));
    return parts.join(" · ");
}

NoticesDialog::NoticesDialog(Fleet& fleet, QWidget* parent)
    : QDialog(parent), m_fleet(fleet), m_list(new EntryList), m_result(resultLabel("noticesResult", 1))
{
    setWindowTitle("Notifications");
    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Close);
    QPushButton* add = sideButton("&Add a webhook…", "addWebhook");
    add->setProperty("primary", true);
    QPushButton* test = sideButton("&Test all", "sendTest");
    test->setToolTip("Triggers and resolves a test incident, which may page whoever is on call");
    for (QPushButton* button : {add, test})
        buttons->addButton(button, QDialogButtonBox::ResetRole);

    auto* layout = new QVBoxLayout(this);
    layout->addWidget(
        hintLabel(say("An incident that lasts %1 sends one notice, for its root cause, and one when it ends. "
                      "Changes apply at once, also in a serve that runs on the same config file.",
                      formatDuration(fleet.config().notices.wait))));
    if (const QString served = describeServedSources(fleet, "webhooks"); !served.isEmpty())
        layout->addWidget(warningLabel("servedSources", served));
    layout->addWidget(m_list);
    layout->addWidget(m_result);
    layout->addWidget(buttons);
    m_result->hide();
    sizeToContent(this, 680);

    connect(add, &QPushButton::clicked, this, [this] { edit({}); });
    connect(test, &QPushButton::clicked, this, [this] {
        m_fleet.notifier()->sendTest({});
        for (const Webhook& webhook : m_fleet.config().notices.webhooks)
            sendTest(webhook);
    });
    connect(fleet.notifier(), &Notifier::tested, this,
            [this](const QString& name, const QString& error) { showState(name, describeWebhookTest(error)); });
    connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
    showWebhooks();
}

void NoticesDialog::showWebhooks()
{
    std::vector<EntryList::Entry> entries{{.name = "This desktop",
                                           .detail = "warnings and critical",
                                           .commands = {{"Test", [this] { m_fleet.notifier()->sendTest({}); }}}}};
    for (const Webhook& webhook : m_fleet.config().notices.webhooks) {
        entries.push_back({.name = webhook.name,
                           .detail = describeRouting(webhook),
                           .stateName = "webhook " + webhook.name,
                           .commands = {{"Test", [this, webhook] { sendTest(webhook); }},
                                        {"Edit…", [this, webhook] { edit(webhook); }},
                                        {"Remove…", [this, name = webhook.name] { confirmRemoval(name); }}}});
    }
    m_list->setEntries(entries);
}

void NoticesDialog::edit(const Webhook& webhook)
{
    auto* dialog = new WebhookDialog(m_fleet, webhook, this);
    connect(dialog, &QDialog::accepted, this, &NoticesDialog::showWebhooks);
    openDialog(dialog);
}

void NoticesDialog::confirmRemoval(const QString& name)
{
    const auto remove = [this, name] {
        saveWithSecrets(
            m_fleet, {}, [name](ConfigEditor& editor) { editor.removeWebhook(name); }, this,
            [this](const QString& error) {
                m_result->setText("Not removed: " + error);
                m_result->setVisible(!error.isEmpty());
                showWebhooks();
            });
    };
    askBeforeRemoving(
        this,
        say("Remove the webhook %1? It gets no more notices, not even when an open incident ends.", oneLine(name)),
        "Remove the webhook", remove);
}

void NoticesDialog::sendTest(const Webhook& webhook)
{
    showState(webhook.name, "Sending…");
    m_fetches.push_back(
        requestSecrets({webhook}, [this](const auto& fetched) { m_fleet.notifier()->sendTest(fetched); }));
}

void NoticesDialog::showState(const QString& webhook, const QString& state)
{
    if (auto* label = m_list->findChild<QLabel*>("webhook " + webhook)) {
        label->setText(state);
        label->show();
    }
}

} // namespace qs
