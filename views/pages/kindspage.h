#pragma once

#include "models/presenters/kindtable.h"
#include "views/pages/page.h"

class QComboBox;

namespace qs {

class ElidedLabel;
class TableView;

/// Which kinds of job got slower, or fail more, than at an earlier time or since a marker.
class KindsPage : public Page
{
public:
    KindsPage();

    void display(const Selection& selection) override;
    bool usesSidebar() const override { return false; }
    bool isLoading() const override { return m_awaited > 0; }

private:
    void listMarkers();
    /// Empty while it compares with an earlier time.
    std::optional<MarkerSides> sides() const;
    void recallAnew();
    void recall();
    void recallSide(TimeRange range, SideTimes& side);
    void takeAnswer();
    void showKinds();
    QString note() const;

    QComboBox* m_comparison;
    QComboBox* m_span;
    ElidedLabel* m_note;
    TableView* m_table;
    TableView* m_markerTable;
    QPointer<SourceView> m_monitor;
    /// Those in the list, after the earlier times.
    std::vector<Instant> m_markers;
    SideTimes m_before;
    SideTimes m_after;
    Instant m_askedAt;
    /// Replacing it drops the answers to an older question.
    std::unique_ptr<QObject> m_question;
    int m_awaited = 0;
};

} // namespace qs
