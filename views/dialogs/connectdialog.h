#pragma once

#include "models/monitor/fleet.h"

#include <QDialog>
#include <QPointer>

class QCheckBox;
class QLabel;
class QLineEdit;

namespace qs {

/// Adds a source to the fleet and the config file, or changes one.
class ConnectDialog : public QDialog
{
    Q_OBJECT

public:
    /// With a monitor, it edits that saved source.
    ConnectDialog(Fleet& fleet, SourceMonitor* edited, QWidget* parent);

    void accept() override;

signals:
    void sourceWatched(qs::SourceMonitor* monitor);

private:
    void showSaved();
    SavedSource typed() const;
    /// With the typed password in it. Empty, with the reason shown, if what was typed is not valid.
    std::optional<Source> typedSource();
    void testConnection();

    void watch(Source source);

    Fleet& m_fleet;
    QPointer<SourceMonitor> m_edited;
    SavedSource m_before;
    QLineEdit* m_connection;
    QLineEdit* m_password;
    QLineEdit* m_name;
    QLineEdit* m_passwordCommand;
    QLineEdit* m_ssh;
    QLineEdit* m_actionUrl;
    QCheckBox* m_readOnly;
    QCheckBox* m_saves;
    QLabel* m_result;
    std::unique_ptr<BackgroundThread> m_test;
};

} // namespace qs
