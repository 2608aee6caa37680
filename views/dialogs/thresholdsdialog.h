#pragma once

#include "models/monitor/fleet.h"

#include <QDialog>
#include <QMap>

#include <map>

class QCheckBox;
class QComboBox;
class QLabel;
class QLineEdit;

namespace qs {

/// Edits the rules' limits, for all queues or for one, in the config file and in the running watch.
class ThresholdsDialog : public QDialog
{
public:
    ThresholdsDialog(Fleet& fleet, QWidget* parent);

    void accept() override;

private:
    struct RuleRow {
        QString rule;
        QCheckBox* enabled;
        QLabel* measure = nullptr;
        /// By key: warning, critical and hold.
        QMap<QString, QLineEdit*> fields;
    };

    QWidget* buildGrid();
    void showScope();
    /// Notes what was changed in the scope on show.
    void keepChanges();

    Fleet& m_fleet;
    QComboBox* m_scope;
    QLabel* m_result;
    std::vector<RuleRow> m_rows;
    /// The queue on show; empty for all.
    QString m_queue;
    /// As typed, by queue, rule and key.
    std::map<std::tuple<QString, QString, QString>, QString> m_changes;
};

} // namespace qs
