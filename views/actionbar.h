#pragma once

#include "models/plans/plan.h"

#include <QWidget>

class QPushButton;

namespace qs {

/// A button for each fix on offer. A click opens its plan, and changes nothing yet.
class ActionBar : public QWidget
{
    Q_OBJECT
public:
    explicit ActionBar(const QString& name);

    void offer(const std::vector<ActionRequest>& requests);
    void offer(const QStringList& actionIds);

signals:
    void chosen(const qs::ActionRequest& request);

private:
    static constexpr size_t mostButtons = 3;

    std::vector<ActionRequest> m_requests;
    std::vector<QPushButton*> m_buttons;
};

} // namespace qs
