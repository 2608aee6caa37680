#pragma once

#include <QWidget>

class QLabel;

namespace qs {

/// What the window shows until it has a source.
class WelcomePage : public QWidget
{
    Q_OBJECT
public:
    WelcomePage();

    /// Progress or failure of the demo.
    void setStatus(const QString& text);

signals:
    void connectRequested();
    void demoRequested();

private:
    QLabel* m_status;
};

} // namespace qs
