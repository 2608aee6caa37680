#pragma once

#include "models/monitor/fleet.h"

#include <QAction>
#include <QWidget>

class QMenu;
class QPushButton;

namespace qs {

/// Acknowledges and silences the selected source, and says so.
class OnCallBar : public QWidget
{
public:
    explicit OnCallBar(Notifier& notifier);

    void display(const Source& source);
    /// The same commands, for the menu bar and the tray.
    void addTo(QMenu& menu) const;

private:
    void refresh();

    Notifier& m_notifier;
    std::optional<Source> m_source;
    QAction* m_acknowledge;
    QMenu* m_silence;
    QAction* m_endSilence;
    QPushButton* m_acknowledgeButton;
    QPushButton* m_silenceButton;
};

} // namespace qs
