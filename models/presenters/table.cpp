#include "models/presenters/table.h"

#include "models/presenters/staleness.h"

namespace qs {

QString Cell::shownText() const
{
    return markedIfStale(oneLine(text), isStale && number >= 0);
}

Cell Row::cell(int column) const
{
    const int later = column - static_cast<int>(cells.size());
    return later < 0 ? cells[column] : laterCell ? laterCell(later) : Cell();
}

QString Table::toText() const
{
    if (rows.empty())
        return {};
    QStringList lines(std::ssize(rows) + 1);
    for (qsizetype column = 0; column < columns.size(); ++column) {
        QStringList cells{columns[column].toUpper()};
        for (const Row& row : rows)
            cells << oneLine(row.cell(static_cast<int>(column)).text);
        qsizetype width = 0;
        for (const QString& cell : std::as_const(cells))
            width = std::max(width, cell.size());
        const bool isFigure = rows.front().cell(static_cast<int>(column)).number.has_value();
        for (qsizetype line = 0; line < lines.size(); ++line)
            lines[line] += "  " + (isFigure ? cells[line].rightJustified(width) : cells[line].leftJustified(width));
    }
    for (QString& line : lines) {
        while (line.endsWith(' '))
            line.chop(1);
    }
    return lines.join('\n') + '\n';
}

void Table::removeColumn(const QString& title)
{
    const qsizetype column = columns.indexOf(title);
    if (column < 0)
        return;
    columns.removeAt(column);
    for (Row& row : rows)
        row.cells.erase(row.cells.begin() + column);
}

void Table::markStale(Seconds age)
{
    for (Row& row : rows) {
        for (Cell& cell : row.cells) {
            if (cell.number >= 0) {
                cell.isStale = true;
                cell.tip = say("Read %1 ago", formatDuration(age));
            }
        }
    }
}

QString plainTooltip(const QString& text)
{
    return text.isEmpty() ? text : "<p style='white-space:pre-wrap'>" + text.toHtmlEscaped() + "</p>";
}

} // namespace qs
