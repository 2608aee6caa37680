#include "views/dialogs/connectdialog.h"

#include "views/theme.h"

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

ConnectDialog::ConnectDialog(const Config& config, QWidget* parent)
    : QDialog(parent), m_config(config), m_connection(new QLineEdit), m_password(new QLineEdit), m_result(plainLabel())
{
    setWindowTitle("Connect to a database");
    setMinimumWidth(600);
    m_connection->setObjectName("connection");
    m_connection->setPlaceholderText("postgresql://monitor@db.example.com/app");
    m_password->setObjectName("password");
    m_password->setEchoMode(QLineEdit::Password);
    m_password->setPlaceholderText("Leave empty to use .pgpass; it is not saved");
    m_result->setObjectName("testResult");
    m_result->setWordWrap(true);
    m_result->setAlignment(Qt::AlignTop);
    m_result->setMinimumHeight(fontMetrics().height() * 4);
    m_result->setTextInteractionFlags(Qt::TextSelectableByMouse);

    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Cancel);
    auto* test = buttons->addButton("Test connection", QDialogButtonBox::ResetRole);
    test->setObjectName("testConnection");
    auto* watch = buttons->addButton("Watch", QDialogButtonBox::AcceptRole);
    watch->setObjectName("watch");
    watch->setProperty("primary", true);
    watch->setDefault(true);

    auto* layout = new QFormLayout(this);
    layout->setContentsMargins(18, 18, 18, 14);
    layout->addRow("&Connection", m_connection);
    layout->addRow("", plainLabel("Anything psql takes, or mysql://, redis:// or sqlite:PATH.", TextStyle::Muted));
    layout->addRow("&Password", m_password);
    layout->addRow(m_result);
    layout->addRow(buttons);

    connect(test, &QPushButton::clicked, this, &ConnectDialog::testConnection);
    connect(buttons, &QDialogButtonBox::accepted, this, &ConnectDialog::accept);
    connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
}

void ConnectDialog::accept()
{
    if (const auto source = typedSource()) {
        emit sourceChosen(*source);
        QDialog::accept();
    }
}

std::optional<Source> ConnectDialog::typedSource()
{
    m_test.reset();
    try {
        Source source = Source::resolve(m_connection->text(), m_config);
        if (!m_password->text().isEmpty())
            source.connection = withPassword(source.connection, m_password->text());
        return source;
    } catch (const Error& error) {
        m_result->setText("Failed: " + error.message());
        return std::nullopt;
    }
}

void ConnectDialog::testConnection()
{
    const auto source = typedSource();
    if (!source)
        return;
    m_result->setText("Connecting…");
    m_test = std::make_unique<Worker>(
        [this, source = *source, systems = m_config.systems](const std::stop_token& stop, const Worker::Post& post) {
            post([this, text = describeTest(source.openStore(systems, stop)->poll())] { m_result->setText(text); });
        });
}

} // namespace qs
