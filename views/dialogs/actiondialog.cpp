#include "views/dialogs/actiondialog.h"

#include "models/threads/failures.h"
#include "views/actionbar.h"
#include "views/dialogs/actionlabels.h"
#include "views/dialogs/dialogparts.h"
#include "views/dialogs/planhtml.h"
#include "views/elidedlabel.h"

#include <QAbstractTextDocumentLayout>
#include <QBoxLayout>
#include <QLineEdit>
#include <QProgressBar>
#include <QPushButton>
#include <QScreen>
#include <QTextEdit>

namespace qs {

ActionDialog::ActionDialog(Source source, const Config& config, ActionRequest request, QWidget* parent)
    : QDialog(parent), m_source(std::move(source)), m_config(config), m_request(std::move(request)),
      m_title(new ElidedLabel(TextStyle::Heading, 2)), m_body(new QTextEdit),
      m_password(hintedField("rolePassword", "Its password, if not in .pgpass")),
      m_confirmationLabel(warningLabel("confirmationLabel", {})),
      m_confirmation(hintedField("confirmation", "The database's name")), m_bar(new QProgressBar),
      m_status(new ElidedLabel(TextStyle::Muted, 2)), m_followUps(new ActionBar("Next")),
      m_options(sideButton("&Options", "actionOptions")), m_run(new QPushButton), m_undo(new QPushButton("Undo…")),
      m_close(new QPushButton("Close"))
{
    // Here the user types the database's name where the command line needs a flag.
    m_request.saving = Saving::WherePossible;
    m_request.mayTakeEveryJob = true;
    setWindowTitle("Fix on " + oneLine(m_source.name));
    m_body->setObjectName("actionBody");
    m_body->setAccessibleName("Plan and proof");
    m_body->setReadOnly(true);
    m_body->setTabChangesFocus(true);
    m_body->document()->setDocumentMargin(12);
    m_bar->setTextVisible(false);
    m_status->setObjectName("actionStatus");
    m_run->setObjectName("runAction");
    m_options->setCheckable(true);
    m_options->setToolTip("Another role, and this action's settings");
    m_undo->setObjectName("undoAction");
    m_close->setObjectName("closeAction");

    auto* buttons = new QHBoxLayout;
    buttons->addWidget(m_options);
    buttons->addWidget(m_status, 1);
    buttons->addWidget(m_confirmation, 1);
    for (QPushButton* button : m_followUps->findChildren<QPushButton*>())
        button->setAutoDefault(false);
    for (QPushButton* button : {m_undo, m_close, m_run}) {
        // Enter in a field must never run it.
        button->setAutoDefault(false);
        button->setMinimumWidth(84);
        buttons->addWidget(button);
    }
    auto* layout = new QVBoxLayout(this);
    layout->addWidget(m_title);
    layout->addWidget(m_body, 1);
    layout->addWidget(m_settings = buildSettings());
    layout->addWidget(m_bar);
    layout->addWidget(m_confirmationLabel);
    layout->addWidget(m_followUps, 0, Qt::AlignRight);
    layout->addLayout(buttons);
    sizeToContent(this, 780);

    connect(m_body->document()->documentLayout(), &QAbstractTextDocumentLayout::documentSizeChanged, this,
            &ActionDialog::fitBody);
    connect(m_options, &QPushButton::toggled, this, &ActionDialog::updateControls);
    connect(m_confirmation, &QLineEdit::textChanged, this, &ActionDialog::updateControls);
    connect(m_followUps, &ActionBar::chosen, this, &ActionDialog::openFollowUp);
    connect(m_run, &QPushButton::clicked, this, &ActionDialog::run);
    connect(m_close, &QPushButton::clicked, this, &ActionDialog::reject);
    connect(m_undo, &QPushButton::clicked, this, [this] {
        m_request.undo = true;
        m_request.run = m_result.run;
        makePlan();
    });
    makePlan();
}

QWidget* ActionDialog::buildSettings()
{
    m_password->setEchoMode(QLineEdit::Password);
    auto* again = new QPushButton("Plan again");
    again->setObjectName("planAgain");
    again->setAutoDefault(false);
    connect(again, &QPushButton::clicked, this, &ActionDialog::makePlan);
    auto* settings = new QWidget;
    auto* layout = new QGridLayout(settings);
    static const QMap<QString, QString> hints{{"role", "Run as another role"},
                                              {"timeout", "Timeout, if not 5min"},
                                              {"rate", "At most this many jobs a second"},
                                              {"project", "Project directory, for other versions"},
                                              {"timezone", "Zone that 0.7 ran in, as Europe/Paris"},
                                              {"database_timezone", "MySQL session zone, if 0.7 set one"},
                                              {"force", "Type true to override the stop check"}};
    for (const QString& key : actionFor(m_request).settings + QStringList{"role"}) {
        m_fields.push_back(hintedField(key, hints.value(key, key)));
        m_fields.back()->setText(m_request.settings.value(key));
    }
    std::vector<QLineEdit*> fields = m_fields;
    fields.push_back(m_password);
    int cell = 0;
    layout->setContentsMargins(0, 0, 0, 0);
    for (QLineEdit* field : fields) {
        layout->addWidget(field, cell / 3, cell % 3);
        ++cell;
        connect(field, &QLineEdit::returnPressed, this, &ActionDialog::makePlan);
        connect(field, &QLineEdit::textChanged, this, &ActionDialog::updateControls);
    }
    layout->addWidget(again, (cell - 1) / 3, 3);
    return settings;
}

QMap<QString, QString> ActionDialog::typedSettings() const
{
    QMap<QString, QString> settings;
    for (const QLineEdit* field : m_fields) {
        if (!field->text().trimmed().isEmpty())
            settings[field->objectName()] = field->text().trimmed();
    }
    return settings;
}

bool ActionDialog::isPlanStale() const
{
    return typedSettings() != m_request.settings || m_password->text() != m_plannedPassword;
}

Fixer ActionDialog::fixer() const
{
    Source source = m_source;
    if (!m_password->text().isEmpty())
        source.actionConnection = withPassword(source.actionConnection.value_or(source.connection), m_password->text());
    return source.fixer(m_config);
}

QString ActionDialog::description() const
{
    return say("%1 (%2)", oneLine(m_plan.summary), oneLine(m_source.name));
}

/// In a dialog of its own, so that this one's proof and its other offers stay.
void ActionDialog::openFollowUp(ActionRequest request)
{
    const QString role = m_request.settings.value("role");
    if (!role.isEmpty())
        request.settings["role"] = role;
    auto* dialog = new ActionDialog(m_source, m_config, std::move(request), parentWidget());
    if (!m_password->text().isEmpty()) {
        dialog->m_password->setText(m_password->text());
        dialog->makePlan();
    }
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->show();
}

void ActionDialog::makePlan()
{
    m_stage = Stage::Planning;
    m_request.settings = typedSettings();
    m_plannedPassword = m_password->text();
    m_status->setFullText({});
    m_title->setFullText(actionLabel(m_request));
    m_run->setText(actionLabel(m_request));
    styleButton(*m_run, isDestructive(m_request), true);
    m_body->setPlainText("Making the plan…");
    updateControls();
    m_thread = std::make_unique<Thread>(
        [this, fixer = fixer(), request = m_request](const std::stop_token& stop, const Thread::Post& post) {
            Plan plan{.request = request, .summary = request.id.toString()};
            if (const auto failure = failureOf([&] { plan = fixer.plan(request, stop); }))
                plan.refuse(*failure);
            post([this, plan] { showPlan(plan); });
        });
}

void ActionDialog::showPlan(const Plan& plan)
{
    m_stage = Stage::Planned;
    m_plan = plan;
    m_title->setFullText(plan.summary);
    m_body->setHtml(planHtml(plan));
    m_confirmation->clear();
    m_confirmationLabel->setText(
        say("%1. Type \"%2\" to confirm.",
            plan.reversal == Reversal::Irreversible ? "It cannot be undone" : "It takes every job",
            oneLine(plan.database)));
    m_confirmation->setAccessibleName(m_confirmationLabel->text());
    m_run->setText(actionLabel(plan).replace('&', "&&"));
    styleButton(*m_run, isDestructive(plan), true);
    // Another role or a setting may lift the refusal.
    if (!plan.refusal().isEmpty())
        m_options->setChecked(true);
    updateControls();
}

void ActionDialog::run()
{
    m_stage = Stage::Running;
    m_cancel = {};
    m_bar->setRange(0, 0);
    m_status->setFullText("Checking again, and measuring…");
    updateControls();
    m_thread = std::make_unique<Thread>([this, fixer = fixer(), plan = m_plan,
                                         cancel = m_cancel](const std::stop_token& stop, const Thread::Post& post) {
        const std::stop_callback onQuit(stop, [cancel]() mutable { std::stop_source(cancel).request_stop(); });
        const Result result = fixer.apply(plan, cancel.get_token(), [&](const Progress& progress) {
            post([this, progress] { showProgress(progress); });
        });
        post([this, result] { showResult(result); });
    });
}

void ActionDialog::showProgress(const Progress& progress)
{
    m_bar->setRange(0, progress.stepCount * 100);
    m_bar->setValue(qRound((progress.stepsDone + progress.fraction.value_or(0)) * 100));
    m_status->setFullText(m_cancel.stop_requested() ? "Stopping and cleaning up…" : progress.text());
}

void ActionDialog::showResult(const Result& result)
{
    m_stage = Stage::Finished;
    m_result = result;
    m_body->setHtml(resultHtml(result));
    m_status->setFullText(result.status == Result::Refused       ? "Nothing was changed."
                          : result.status == Result::NothingToDo ? "It was no longer needed, so nothing was changed."
                                                                 : "It is recorded in the journal.");
    updateControls();
}

void ActionDialog::reject()
{
    if (m_stage == Stage::Running)
        m_cancel.request_stop();
    else
        QDialog::reject();
}

void ActionDialog::updateControls()
{
    const bool runnable = m_stage == Stage::Planned && m_plan.canRun() && !isPlanStale();
    if (m_stage == Stage::Planned) {
        m_status->setFullText(isPlanStale()                ? "Plan again to use these settings."
                              : runnable                   ? "Nothing has been changed yet."
                              : m_plan.refusal().isEmpty() ? "Nothing to do."
                                                           : "It cannot run; see the preflight.");
    }
    const bool needsName = runnable && (m_plan.reversal == Reversal::Irreversible || m_plan.takesEveryJob);
    const bool succeeded = m_stage == Stage::Finished && m_result.status == Result::Done;
    m_confirmation->setVisible(needsName);
    m_confirmationLabel->setVisible(needsName);
    m_status->setVisible(!needsName);
    m_run->setEnabled(runnable && (!needsName || m_confirmation->text().trimmed() == m_plan.database));
    m_run->setVisible(m_stage != Stage::Finished);
    const bool hasChangedJobs = m_stage == Stage::Finished && m_result.jobs && m_result.jobs->changed > 0;
    m_undo->setVisible((succeeded || hasChangedJobs) && m_plan.reversal == Reversal::Undoable && !m_request.undo);
    m_followUps->offer(succeeded ? m_result.followUps : QStringList());
    m_close->setText(m_stage == Stage::Running ? "Stop" : "Close");
    const bool isSettable = m_stage != Stage::Running && !succeeded;
    const bool mustShowSettings = m_stage == Stage::Finished || isPlanStale() || !m_request.settings.isEmpty();
    m_options->setVisible(isSettable && m_stage != Stage::Finished);
    m_settings->setVisible(isSettable && (m_options->isChecked() || mustShowSettings));
    m_bar->setVisible(m_stage == Stage::Running);
}

void ActionDialog::fitBody()
{
    constexpr int otherRows = 280;
    const int needed = qCeil(m_body->document()->size().height()) + m_body->frameWidth() * 2;
    m_body->setFixedHeight(std::min(needed, std::max(200, screen()->availableGeometry().height() - otherRows)));
}

} // namespace qs
