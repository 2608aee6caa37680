#pragma once

#include "models/monitor/fleet.h"
#include "models/monitor/requests.h"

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
    ConnectDialog(Fleet& fleet, SourceView* edited, QWidget* parent);

    void accept() override;

signals:
    void sourceWatched(qs::SourceView* monitor);

private:
    void showSaved();
    SavedSource typed() const;
    /// With the typed password in it. Empty, with the reason shown, if what was typed is not valid.
    std::optional<Source> typedSource();
    void testConnection();

    void watch(Source source);

    Fleet& m_fleet;
    QPointer<SourceView> m_edited;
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
    SourceRequest m_test;
};

} // namespace qs
