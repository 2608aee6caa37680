#include "views/dialogs/servedialog.h"

#include "models/monitor/savedsecrets.h"
#include "views/dialogs/dialogparts.h"
#include "views/dialogs/secretfield.h"

#include <QCheckBox>
#include <QClipboard>
#include <QFormLayout>
#include <QGuiApplication>
#include <QHostAddress>
#include <QMimeData>

namespace qs {

static void copySecret(const QString& text)
{
    auto* content = new QMimeData;
    content->setText(text);
    // Clipboard managers that know this hint keep it out of their history file.
    content->setData("x-kde-passwordManagerHint", "secret");
    QGuiApplication::clipboard()->setMimeData(content);
}

ServeDialog::ServeDialog(Fleet& fleet, QWidget* parent)
    : QDialog(parent), m_fleet(fleet), m_before(fleet.config().serve), m_form(new QFormLayout(this)),
      m_listen(hintedField("serveListen", "127.0.0.1:9187; for other machines, 0.0.0.0:9187")),
      m_address(hintedField("serveAddress", "Optional, for the link in notices: https://queues.example.com")),
      m_certificate(hintedField("serveCertificate", "Optional: /etc/queuescope/cert.pem")),
      m_key(hintedField("serveKey", "Optional: /etc/queuescope/key.pem")),
      m_wall(new QCheckBox("Serve the &wall screen at /wall")), m_advice(warningLabel("serveAdvice", {})),
      m_result(resultLabel("serveResult", 1))
{
    setWindowTitle("Share with the team");
    m_listen->setText(m_before.listen ? m_before.listen->toString() : QString());
    m_address->setText(m_before.address.toString());
    m_certificate->setText(m_before.certificatePath);
    m_key->setText(m_before.keyPath);
    m_wall->setObjectName("serveWall");
    m_wall->setChecked(m_before.showsWall);

    m_form->addRow(
        hintLabel("These are for \"queuescope serve\" on this account's config file. A running serve keeps its old "
                  "address and tokens until you restart it. The keychain needs an unlocked desktop session, so on a "
                  "server choose a variable."));
    m_form->addRow("&Listen on", m_listen);
    m_form->addRow("&Reached at", m_address);
    m_form->addRow("TLS &certificate", m_certificate);
    m_form->addRow("TLS &key", m_key);
    m_form->addRow("", m_wall);
    addToken("token", "Team token", "lets windows attach", m_before.token);
    addToken("wall_token", "Wall token", "opens only the wall", m_before.wallToken);
    addToken("metrics_token", "Metrics token", "opens only /metrics", m_before.metricsToken);
    m_form->addRow(m_advice);
    m_form->addRow(m_result);
    m_form->addRow(acceptButtons(this, "Save for serve", "saveServe"));
    sizeToContent(this, 820);

    for (const QLineEdit* field : {m_listen, m_address, m_certificate})
        connect(field, &QLineEdit::textChanged, this, &ServeDialog::showAdvice);
    showAdvice();
}

void ServeDialog::addToken(const QString& key, const QString& label, const QString& opens, const Secret& saved)
{
    auto* field = new SecretField(key);
    field->describe(label, "None. It " + opens, "QUEUESCOPE_" + (key == u"token" ? "SERVE_TOKEN" : key.toUpper()));
    field->showSaved(saved);
    field->setToolTip("It " + opens);
    auto* row = new QHBoxLayout;
    row->addWidget(field, 1);
    const auto addButton = [&](const QString& text) {
        QPushButton* button = sideButton(text, text + ' ' + key);
        button->setAccessibleName(say("%1 the %2", text, label.toLower()));
        row->addWidget(button, 0, Qt::AlignTop);
        return button;
    };
    connect(addButton("Generate"), &QPushButton::clicked, this, [this, field] {
        field->setValue(newToken());
        m_result->setText("There is a new token. Copy it for those who need it, and save.");
    });
    QPushButton* copy = addButton("Copy");
    QPushButton* remove = addButton("Remove");
    connect(copy, &QPushButton::clicked, this, [this, field] { this->copy(*field); });
    connect(remove, &QPushButton::clicked, this, [this, field] {
        field->showSaved({});
        m_result->setText("The token goes when you save.");
    });
    const auto enable = [field, copy, remove] {
        for (QPushButton* button : {copy, remove})
            button->setEnabled(!field->isEmpty());
    };
    connect(field, &SecretField::changed, this, enable);
    connect(field, &SecretField::changed, this, &ServeDialog::showAdvice);
    enable();
    m_form->addRow(label, row);
    m_tokens.push_back({key, saved, field});
}

void ServeDialog::copy(const SecretField& field)
{
    try {
        const Secret secret = field.secret();
        if (!secret.variable.isEmpty() && !field.newValue().isEmpty()) {
            copySecret(secret.variable + '=' + (m_copied[&field] = field.newValue()));
            return m_result->setText(
                say("The line %1=… is on the clipboard. Put it in serve's environment: Queuescope does not keep it.",
                    secret.variable));
        }
        m_fetch = requestSecret(secret, [this](const Secret& fetched) {
            try {
                copySecret(fetched.value());
                m_result->setText("The token is on the clipboard.");
            } catch (const Error& error) {
                m_result->setText("Not copied: " + error.message());
            }
        });
    } catch (const Error& error) {
        m_result->setText("Not copied: " + error.message());
    }
}

void ServeDialog::showAdvice()
{
    const auto listen = ListenAddress::parse(m_listen->text().trimmed());
    const bool isExposed = listen && !QHostAddress(listen->host).isLoopback();
    const bool hasToken = std::ranges::any_of(m_tokens, [](const Token& each) { return !each.field->isEmpty(); });
    const bool hasTls =
        !m_certificate->text().trimmed().isEmpty() || m_address->text().trimmed().startsWith("https://");
    m_advice->setText(!isExposed  ? ""
                      : !hasToken ? "With no token, whoever can reach the port sees the metrics and the wall."
                      : !hasTls   ? "Without TLS, here or in a proxy, tokens cross the network in plain text. Windows "
                                    "then attach only with ?allow_http=true."
                                  : "");
    m_advice->setVisible(!m_advice->text().isEmpty());
}

QList<std::pair<QString, QString>> ServeDialog::changedKeys() const
{
    QList<std::pair<QString, QString>> changed;
    const auto compare = [&](const char* key, const QLineEdit* field, const QString& before) {
        if (const QString text = field->text().trimmed(); text != before)
            changed.emplace_back(key, text.isEmpty() ? QString() : tomlText(text));
    };
    compare("listen", m_listen, m_before.listen ? m_before.listen->toString() : QString());
    compare("url", m_address, m_before.address.toString());
    compare("tls_certificate", m_certificate, m_before.certificatePath);
    compare("tls_key", m_key, m_before.keyPath);
    if (m_wall->isChecked() != m_before.showsWall)
        changed.emplace_back("wall", m_wall->isChecked() ? "true" : "false");
    return changed;
}

void ServeDialog::accept()
{
    std::vector<Secret> secrets;
    try {
        for (const Token& token : m_tokens) {
            const Secret secret = token.field->secret();
            const QString value = token.field->newValue();
            if (!secret.text.isEmpty() && secret.text.size() < ServeSettings::shortestToken)
                throw Error(say("a token needs at least %1 characters", ServeSettings::shortestToken));
            if (!secret.variable.isEmpty() && !value.isEmpty() && m_copied.value(token.field) != value)
                throw Error(say("copy the new token for %1 first, since Queuescope does not keep it", secret.variable));
            const auto isSame = [&](const Secret& other) {
                return other.text + other.variable == secret.text + secret.variable;
            };
            if (!(secret.text + secret.variable).isEmpty() && std::ranges::any_of(secrets, isSame))
                throw Error("the tokens must differ from each other");
            secrets.push_back(secret);
        }
    } catch (const Error& error) {
        return m_result->setText("Not saved: " + error.message());
    }
    const auto edit = [keys = changedKeys(), tokens = m_tokens, secrets](ConfigEditor& editor) {
        for (const auto& [key, value] : keys) {
            if (value.isEmpty())
                editor.remove({"serve", key});
            else
                editor.set({"serve"}, key, value);
        }
        for (size_t i = 0; i < tokens.size(); ++i) {
            if (secrets[i] != tokens[i].saved)
                editor.setSecret({"serve"}, tokens[i].key, secrets[i]);
        }
    };
    m_result->setText("Saving…");
    saveWithSecrets(m_fleet, secrets, edit, this, [this](const QString& error) {
        if (error.isEmpty())
            QDialog::accept();
        else
            m_result->setText("Not saved: " + error);
    });
}

} // namespace qs
