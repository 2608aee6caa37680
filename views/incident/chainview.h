#pragma once

#include "models/presenters/incidentchain.h"

#include <QWidget>

class QBoxLayout;
class QLabel;

namespace qs {

class ChainLinkView;

/// The chain of causes: numbered findings on one rail, each with its bars.
class ChainView : public QWidget
{
public:
    ChainView();

    void display(const IncidentChain& chain);

private:
    QLabel* m_cause;
    QBoxLayout* m_list;
    std::vector<ChainLinkView*> m_links;
    QLabel* m_asides;
};

} // namespace qs
