#pragma once

#include "views/pages/page.h"

class QComboBox;

namespace qs {

class ElidedLabel;
class TableView;

/// Which kinds of job got slower, or fail more, than at an earlier time.
class KindsPage : public Page
{
public:
    KindsPage();

    void display(const Selection& selection) override;
    bool usesSidebar() const override { return false; }

private:
    void showKinds();

    QComboBox* m_earlierTime;
    ElidedLabel* m_note;
    TableView* m_table;
    QPointer<SourceView> m_monitor;
    TimesByKind m_earlier;
    /// When they were asked for; an answer to an older question is dropped.
    Instant m_askedAt;
};

} // namespace qs
