#pragma once

#include "views/elidedlabel.h"

namespace qs {

/// The one sentence at the top of the window.
class VerdictBanner : public QWidget
{
public:
    VerdictBanner();

    void setVerdict(const Verdict& verdict);

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    Health m_health = Health::Unknown;
    ElidedLabel* m_headline;
    ElidedLabel* m_detail;
};

} // namespace qs
