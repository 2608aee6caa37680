#include "views/dialogs/noticesdialog.h"

#include "views/dialogs/dialogparts.h"
#include "views/theme.h"

#include <QDialog>
#include <QDialogButtonBox>
#include <QFormLayout>
#include <QLabel>
#include <QPushButton>

namespace qs {

NoticesDialog::NoticesDialog(const Fleet& fleet, QWidget* parent) : QDialog(parent)
{
    setWindowTitle("Notifications");
    setMinimumWidth(560);
    const NoticeSettings& settings = fleet.config().notices;
    QLabel* intro = resultLabel("noticesIntro", 3);
    intro->setText(say("An incident that lasts %1 sends one notice, for its root cause, and one when it ends. "
                       "Webhooks for Slack, PagerDuty and plain JSON are set under [[webhook]] in %2.",
                       formatDuration(settings.wait), fleet.config().path));
    auto* layout = new QFormLayout(this);
    layout->setContentsMargins(18, 18, 18, 14);
    layout->addRow(intro);
    layout->addRow(plainLabel("desktop", TextStyle::Muted), plainLabel("warnings and critical alerts"));

    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Close);
    QPushButton* test = buttons->addButton("Send a test", QDialogButtonBox::ActionRole);
    test->setObjectName("sendTest");
    test->setToolTip("Triggers and resolves a test incident, which may page whoever is on call");
    for (const Webhook& webhook : settings.webhooks) {
        QLabel* state = resultLabel("webhook " + webhook.name, 1);
        state->setText(webhook.criticalOnly ? "critical alerts" : "warnings and critical alerts");
        layout->addRow(plainLabel(webhook.name, TextStyle::Muted), state);
        connect(test, &QPushButton::clicked, state, [state] { state->setText("Sending…"); });
        connect(fleet.notifier(), &Notifier::tested, state,
                [state, name = webhook.name](const QString& tested, const QString& error) {
                    if (tested == name)
                        state->setText(error.isEmpty() ? "The test arrived." : "Failed: " + error);
                });
    }
    layout->addRow(buttons);
    connect(test, &QPushButton::clicked, fleet.notifier(),
            [&fleet] { fleet.notifier()->sendTest(fleet.config().notices.webhooks); });
    connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
}

} // namespace qs
