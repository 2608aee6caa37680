#pragma once

#include "models/actions/fixer.h"
#include "models/monitor/source.h"
#include "models/threads/thread.h"

#include <QDialog>

class QLabel;
class QLineEdit;
class QProgressBar;
class QPushButton;
class QTextEdit;

namespace qs {

class ActionBar;
class ElidedLabel;

/// One action from its plan, through one confirmation and live progress, to its proof.
class ActionDialog : public QDialog
{
    Q_OBJECT
public:
    ActionDialog(Source source, const Config& config, ActionRequest request, QWidget* parent);

    /// While it runs, this cancels instead of closing.
    void reject() override;
    bool isRunning() const { return m_stage == Stage::Running; }
    /// "Vacuum and analyze public.jobs (prod)".
    QString description() const;

private:
    QWidget* buildSettings();
    QMap<QString, QString> typedSettings() const;
    /// The fields no longer hold what the plan was asked for.
    bool isPlanStale() const;
    Fixer fixer() const;
    void openFollowUp(ActionRequest request);
    void makePlan();
    void showPlan(const Plan& plan);
    void run();
    void showProgress(const Progress& progress);
    void showResult(const Result& result);
    void updateControls();
    void fitBody();

    enum class Stage { Planning, Planned, Running, Finished };

    Source m_source;
    const Config& m_config;
    ActionRequest m_request;
    Stage m_stage = Stage::Planning;
    QString m_plannedPassword;
    Plan m_plan;
    Result m_result;
    std::stop_source m_cancel;

    ElidedLabel* m_title;
    QTextEdit* m_body;
    QWidget* m_settings = nullptr;
    /// Each is named for its setting.
    std::vector<QLineEdit*> m_fields;
    QLineEdit* m_password;
    QLabel* m_confirmationLabel;
    QLineEdit* m_confirmation;
    QProgressBar* m_bar;
    ElidedLabel* m_status;
    ActionBar* m_followUps;
    QPushButton* m_options;
    QPushButton* m_run;
    QPushButton* m_undo;
    QPushButton* m_close;
    std::unique_ptr<Thread> m_thread;
};

} // namespace qs
