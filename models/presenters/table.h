#pragma once

#include "models/alerts/verdict.h"
#include "models/plans/plan.h"

#include <functional>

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
        : text(formatReading(reading)), number(reading.isKnown() ? plainNumber(reading.value()) : -1),
          tip(reading.reason())
    {
    }

    /// On one line, and marked if it is stale.
    QString shownText() const;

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
    /// For a long table: makes the cells that follow `cells`, from 0, as they are shown. No filter looks at them.
    std::function<Cell(int)> laterCell;

    Cell cell(int column) const;
};

/// Rows of text for a page or a terminal.
struct Table {
    QStringList columns;
    std::vector<Row> rows;
    /// What to say in place of no rows.
    QString whenEmpty;
    /// When its figures were read, if that can be long before the latest poll.
    std::optional<Instant> readAt;

    /// Aligned columns; nothing at all without rows.
    QString toText() const;
    /// Leaves out the column with this title, if there is one.
    void removeColumn(const QString& title);
    /// Marks every figure as stale, and gives this age in its tip.
    void markStale(Seconds age);
};

/// A tooltip that shows its text as text; Qt would take markup in it for markup.
QString plainTooltip(const QString& text);

} // namespace qs
