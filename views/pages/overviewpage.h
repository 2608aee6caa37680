#pragma once

#include "views/pages/page.h"

class QPushButton;

namespace qs {

/// Whether anything is wrong in any source, and why.
class OverviewPage : public Page
{
    Q_OBJECT
public:
    OverviewPage();

    void display(const Selection& selection) override;
    bool usesSidebar() const override { return false; }

signals:
    void pageWanted(const QString& name);

private:
    std::vector<QPushButton*> m_signals;
};

} // namespace qs
