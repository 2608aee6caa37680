#pragma once

#include "models/monitor/source.h"
#include "models/monitor/worker.h"

#include <QDialog>

class QLabel;
class QLineEdit;

namespace qs {

class ConnectDialog : public QDialog
{
    Q_OBJECT
public:
    ConnectDialog(const Config& config, QWidget* parent);

    void accept() override;

signals:
    void sourceChosen(const qs::Source& source);

private:
    /// Empty, with the reason shown, if what was typed is not valid.
    std::optional<Source> typedSource();
    void testConnection();

    const Config& m_config;
    QLineEdit* m_connection;
    QLineEdit* m_password;
    QLabel* m_result;
    std::unique_ptr<Worker> m_test;
};

} // namespace qs
