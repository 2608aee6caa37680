#pragma once

#include "models/presenters/queuelistmodel.h"

#include <QAction>
#include <QWidget>

class QMenu;
class QPushButton;

namespace qs {

/// Acknowledges and silences the selected source, and says who has.
class OnCallBar : public QWidget
{
public:
    explicit OnCallBar(Fleet& fleet);

    /// The rule is that of the verdict; empty if there is none.
    void display(const Selection& selection, const QString& rule);
    /// The same commands, for the menu bar.
    void addTo(QMenu& menu) const;

private:
    void addLengths(QMenu& menu, const std::function<Silence()>& scope);
    void perform(SourceCommand command);
    OnCallState state() const;
    void refresh();

    Fleet& m_fleet;
    Selection m_selection;
    QString m_rule;
    QAction* m_acknowledge;
    QMenu* m_silence;
    QMenu* m_ofQueue;
    QMenu* m_ofRule;
    QAction* m_endSilence;
    QPushButton* m_acknowledgeButton;
    QPushButton* m_silenceButton;
};

} // namespace qs
