#pragma once

#include "models/alerts/verdict.h"
#include "models/plans/plan.h"

#include <QAbstractTableModel>

namespace qs {

struct Cell {
    Cell(QString value = {}) : text(std::move(value)) {}
    Cell(const char* value) : text(value) {}
    Cell(QString value, double sortBy) : text(std::move(value)), number(sortBy) {}
    Cell(Health state, const QString& value) : text(value), health(state) {}
    Cell(qint64 count) : Cell(formatCount(count), static_cast<double>(count)) {}
    Cell(const std::optional<Seconds>& span) : Cell(span ? formatDuration(*span) : "", span.value_or(-1s).count()) {}
    template <typename T>
    Cell(const Reading<T>& reading)
        : text(formatReading(reading)), number(Fact({}, reading).json.toDouble(-1)), tip(reading.reason())
    {
    }

    QString text;
    /// Set for a figure, which sorts by it and aligns right.
    std::optional<double> number;
    std::optional<Health> health;
    QString tip;
    /// The figure was read too long ago to speak for the present.
    bool isStale = false;
};

struct Row {
    /// Stays the same from poll to poll, so that a selection can follow its row.
    QString key;
    std::vector<Cell> cells;
    /// What to show when it is selected.
    QString detail;
    std::vector<ActionRequest> offers;
};

/// Rows of text for a page or a terminal.
struct Table {
    QStringList columns;
    std::vector<Row> rows;
    /// What to say in place of no rows.
    QString whenEmpty;

    /// Aligned columns; nothing at all without rows.
    QString toText() const;
    /// Leaves out the column with this title, if there is one.
    void removeColumn(const QString& title);
    /// Puts the rows in the order that they have in the other, and new ones last.
    void keepOrderOf(const Table& earlier);
};

class TableModel : public QAbstractTableModel
{
public:
    enum Role { SortRole = Qt::UserRole, KeyRole, HealthRole, StaleRole };

    using QAbstractTableModel::QAbstractTableModel;

    void setTable(Table table);
    const Table& table() const { return m_table; }

    int rowCount(const QModelIndex& parent = {}) const override;
    int columnCount(const QModelIndex& parent = {}) const override;
    QVariant data(const QModelIndex& index, int role) const override;
    QVariant headerData(int section, Qt::Orientation orientation, int role) const override;

private:
    Table m_table;
};

/// A tooltip that shows its text as text; Qt would take markup in it for markup.
QString plainTooltip(const QString& text);

} // namespace qs
