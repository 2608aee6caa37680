#pragma once

#include "models/presenters/tablemodel.h"

#include <QSet>
#include <QTreeView>

namespace qs {

/// Shows a Table. It sorts, filters and copies, and keeps its selection from poll to poll.
class TableView : public QTreeView
{
    Q_OBJECT
public:
    explicit TableView(const QString& name);

    void setTable(Table table);
    void setFilter(const QString& text);
    /// Keeps each column within this share of the width, which leaves room for the last.
    void limitColumnsTo(double share) { m_widestShare = share; }
    void holdOrderUnderPointer() { m_holdsOrder = true; }
    /// Empty when nothing is selected.
    QString currentKey() const;
    /// An empty row when nothing is selected.
    Row currentRow() const;
    QSet<QString> selectedKeys() const;
    void selectKey(const QString& key);
    /// The selected rows, or all of them, as tab-separated text.
    void copyRows() const;

signals:
    void currentKeyChanged();

protected:
    void paintEvent(QPaintEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;

private:
    /// Makes a change that may move rows. The selection and the current row follow theirs.
    void rearrange(const std::function<void()>& change);
    /// The first and last row in view.
    std::pair<int, int> rowsInView() const;
    void fitColumns();

    TableModel* m_model;
    std::vector<int> m_fittedWidths;
    std::optional<double> m_widestShare;
    bool m_holdsOrder = false;
    bool m_updating = false;
};

} // namespace qs
