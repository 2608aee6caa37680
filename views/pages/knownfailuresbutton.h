#pragma once

#include "models/presenters/queuelistmodel.h"

#include <QPushButton>

namespace qs {

/// Accepts the failed jobs of a queue or a source as known, or takes that back. It is hidden where there are none.
class KnownFailuresButton : public QPushButton
{
    Q_OBJECT
public:
    KnownFailuresButton();

    void display(const Selection& selection);

signals:
    void reported(const QString& text);

private:
    std::vector<QueueStats> queuesWithFailures() const;
    void toggleKnown();

    Selection m_selection;
    bool m_areAllKnown = false;
};

} // namespace qs
