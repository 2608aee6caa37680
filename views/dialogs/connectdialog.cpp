#include "views/dialogs/connectdialog.h"

#include "models/monitor/savedsources.h"
#include "views/dialogs/dialogparts.h"

#include <QCheckBox>
#include <QDialogButtonBox>
#include <QFormLayout>
#include <QLineEdit>
#include <QPushButton>

namespace qs {

namespace {

QString describeTest(const Sample& sample)
{
    const QString blind = whyBlind(sample);
    if (!sample.isConnected())
        return "Failed: " + sample.connectionError;
    QString text = say("Connected to %1 %2: %3.", sample.server.valueOr({}).product, sample.server.valueOr({}).version,
                       blind.isEmpty() ? "found " + formatCount(std::ssize(sample.queues), "queue") : blind);
    for (const BlindSpot& spot : sample.blindSpots) {
        if (!spot.grant.isEmpty())
            text += say("\nTo see %1: %2", spot.what, spot.grant);
    }
    return text;
}

} // namespace

ConnectDialog::ConnectDialog(Fleet& fleet, SourceView* edited, QWidget* parent)
    : QDialog(parent), m_fleet(fleet), m_edited(edited),
      m_connection(hintedField("connection", "postgresql://monitor@db.example.com/app")),
      m_password(hintedField("password", "Goes to the system keychain; leave empty to use .pgpass")),
      m_name(hintedField("sourceName", "By default, database@host")),
      m_passwordCommand(hintedField("passwordCommand", "Optional: prints a password or token, at each connect")),
      m_ssh(hintedField("ssh", "Optional: user@bastion, or a Host from ~/.ssh/config")),
      m_actionUrl(hintedField("actionUrl", "Optional: a direct connection, or another role")),
      m_readOnly(new QCheckBox("Refuse every &action")), m_saves(new QCheckBox("Sa&ve this source")),
      m_result(resultLabel("testResult", 1))
{
    setWindowTitle(edited ? "Edit source" : "Connect to a database");
    m_password->setEchoMode(QLineEdit::Password);
    m_saves->setObjectName("saveSource");
    m_saves->setChecked(true);
    if (edited)
        showSaved();

    QDialogButtonBox* buttons = acceptButtons(this, edited ? "Save the source" : "Watch the database", "watch");
    auto* test = buttons->addButton("Test connection", QDialogButtonBox::ResetRole);
    test->setObjectName("testConnection");
    test->setAutoDefault(false);
    connect(test, &QPushButton::clicked, this, &ConnectDialog::testConnection);

    auto* layout = new QFormLayout(this);
    layout->addRow("&Connection", m_connection);
    layout->addRow("", hintLabel("Anything psql takes; mysql://, redis:// or sqlite:PATH; or https:// for a serve, "
                                 "with its token as the password."));
    layout->addRow("&Password", m_password);
    layout->addRow("&Name", m_name);
    layout->addRow("Password co&mmand", m_passwordCommand);
    layout->addRow("&SSH bastion", m_ssh);
    layout->addRow("&For actions", m_actionUrl);
    layout->addRow("", m_readOnly);
    layout->addRow("", m_saves);
    layout->addRow(m_result);
    layout->addRow(buttons);
    sizeToContent(this, 640);
}

void ConnectDialog::showSaved()
{
    for (const SavedSource& saved : m_fleet.config().sources) {
        if (saved.name == m_edited->origin().name)
            m_before = saved;
    }
    m_connection->setText(m_before.url);
    m_name->setText(m_before.name);
    m_passwordCommand->setText(m_before.passwordCommand);
    m_ssh->setText(m_before.ssh);
    m_actionUrl->setText(m_before.actionUrl);
    m_readOnly->setChecked(m_before.readOnly);
    m_saves->setEnabled(false);
    if (m_before.usesKeychain)
        m_password->setPlaceholderText("In the system keychain; type to replace it");
}

SavedSource ConnectDialog::typed() const
{
    const auto text = [](const QLineEdit* field) { return field->text().trimmed(); };
    return {text(m_name),          text(m_connection),      text(m_actionUrl), m_readOnly->isChecked(),
            m_before.usesKeychain, text(m_passwordCommand), text(m_ssh),       m_before.sshOptions};
}

std::optional<Source> ConnectDialog::typedSource()
{
    m_test.reset();
    try {
        SavedSource saved = typed();
        const Source plain = Source::resolve(saved.url, m_fleet.config());
        if (plain.isSaved && !m_edited)
            return plain;
        if (saved.name.isEmpty())
            saved.name = plain.name;
        Source source = Source::from(saved);
        source.isSaved = false;
        source.access.keychainEntry = m_before.usesKeychain && m_password->text().isEmpty() ? m_before.name : QString();
        if (!m_password->text().isEmpty())
            source.connection = withPassword(source.connection, m_password->text());
        return source;
    } catch (const Error& error) {
        m_result->setText("Failed: " + error.message());
        return std::nullopt;
    }
}

void ConnectDialog::accept()
{
    const auto source = typedSource();
    if (!source)
        return;
    if (source->isSaved || !m_saves->isChecked())
        return watch(*source);
    SavedSource saved = typed();
    saved.name = source->name;
    m_result->setText("Saving…");
    saveSource(m_fleet, saved, m_before, m_password->text(), this, [this, name = saved.name](const QString& error) {
        if (error.isEmpty())
            watch(Source::resolve(name, m_fleet.config()));
        else
            m_result->setText("Not saved: " + error);
    });
}

void ConnectDialog::watch(Source source)
{
    try {
        if (m_edited)
            m_fleet.remove(m_edited);
        emit sourceWatched(&m_fleet.add(std::move(source)));
        QDialog::accept();
    } catch (const Error& error) {
        m_result->setText("Failed: " + error.message());
    }
}

void ConnectDialog::testConnection()
{
    const auto source = typedSource();
    if (!source)
        return;
    m_result->setText("Connecting…");
    if (source->serve()) {
        m_test = requestServeTest(*source, [this](const SourceList& list, const QString& error) {
            m_result->setText(error.isEmpty() ? say("Connected to serve, which watches %1.",
                                                    formatCount(std::ssize(list.sources), "source"))
                                              : "Failed: " + error);
        });
        return;
    }
    m_test =
        requestConnectionTest(*source, m_fleet.config().systems, [this](const Sample& sample, const QString& error) {
            m_result->setText(error.isEmpty() ? describeTest(sample) : "Failed: " + error);
        });
}

} // namespace qs
