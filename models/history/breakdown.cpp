#include "models/history/breakdown.h"

#include <algorithm>
#include <cmath>
#include <limits>

namespace qs {

static double inHundredths(double value)
{
    return std::round(value * 100) / 100;
}

void Breakdown::extend(Instant until, const Measure& measure)
{
    if (!isBegun())
        return;
    while ((until - from) / step >= mostColumns + 1)
        doubleStep();
    while (endOf(columns.size()) <= until)
        append(measure({endOf(columns.size() - 1), endOf(columns.size())}));
}

void Breakdown::append(const std::optional<Parts>& parts)
{
    QList<double>& column = columns.emplace_back();
    if (!parts)
        return;
    column.resize(1);
    for (auto part = parts->begin(); part != parts->end(); ++part) {
        if (inHundredths(*part) <= 0)
            continue;
        if (!names.contains(part.key()))
            names << part.key();
        const qsizetype place = names.indexOf(part.key());
        column.resize(std::max(column.size(), place + 1));
        column[place] = inHundredths(*part);
    }
    limitNames();
}

void Breakdown::doubleStep()
{
    // An odd column at the end is measured again, as part of a longer one.
    QList<QList<double>> merged;
    for (qsizetype i = 0; i + 1 < columns.size(); i += 2) {
        const QList<double>& first = columns.at(i);
        const QList<double>& second = columns.at(i + 1);
        const double seen = first.isEmpty() || second.isEmpty() ? 1 : 2;
        QList<double>& mean = merged.emplace_back(std::max(first.size(), second.size()));
        for (qsizetype part = 0; part < mean.size(); ++part)
            mean[part] = inHundredths((first.value(part) + second.value(part)) / seen);
    }
    columns = merged;
    step *= 2;
}

void Breakdown::limitNames()
{
    while (names.size() > mostNames) {
        if (!names.contains(rest))
            names << rest;
        const qsizetype restPlace = names.indexOf(rest);
        // By its peak, since a part that has only just come has no sum to show yet.
        QList<double> peaks(names.size());
        for (const QList<double>& column : std::as_const(columns)) {
            for (qsizetype part = 0; part < column.size(); ++part)
                peaks[part] = std::max(peaks[part], column[part]);
        }
        peaks[restPlace] = std::numeric_limits<double>::infinity();
        const qsizetype smallest = std::ranges::min_element(peaks) - peaks.begin();
        for (QList<double>& column : columns) {
            if (column.isEmpty())
                continue;
            column.resize(names.size());
            column[restPlace] = inHundredths(column[restPlace] + column[smallest]);
            column.remove(smallest);
        }
        names.remove(smallest);
    }
}

} // namespace qs
