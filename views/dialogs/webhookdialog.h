#pragma once

#include "models/monitor/fleet.h"

#include <QDialog>

class QComboBox;
class QFormLayout;
class QLabel;
class QLineEdit;

namespace qs {

class SecretField;

/// By Webhook::Kind.
inline const QStringList webhookKindTitles{"Slack", "PagerDuty", "JSON"};

/// What a test of a webhook came to.
QString describeWebhookTest(const QString& error);

/// Adds a webhook or changes one, and tests it before it is saved.
class WebhookDialog : public QDialog
{
public:
    /// The fleet must send notices. A webhook without a name stands for a new one.
    WebhookDialog(Fleet& fleet, Webhook edited, QWidget* parent);

    void accept() override;

private:
    Webhook::Kind kind() const;
    void showKind();
    /// Throws an Error that says what is missing or wrong.
    Webhook typed() const;
    void sendTest();

    Fleet& m_fleet;
    Webhook m_before;
    QFormLayout* m_form;
    QComboBox* m_kind;
    QLineEdit* m_name;
    QLabel* m_secretLabel;
    SecretField* m_secret;
    QLabel* m_help;
    QComboBox* m_region;
    QComboBox* m_severity;
    QLineEdit* m_sources;
    QLineEdit* m_queues;
    QLabel* m_result;
    /// The name under which a test is under way.
    QString m_tested;
    std::unique_ptr<Thread> m_fetch;
};

} // namespace qs
