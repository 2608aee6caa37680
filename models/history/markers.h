#pragma once

#include "models/figures/sample.h"

#include <QSet>

namespace qs {

/// Something that happened at one moment: a table's vacuum, or with no table a deploy or the like.
struct Marker {
    Instant at;
    QString table;
    QString label;
    /// Of a note: the id of the alert that it is about.
    QString alert;

    static constexpr qsizetype longestLabel = 200;
    static constexpr qsizetype longestNote = 1000;
};

/// Finds what is worth a marker in each sample: vacuums, schema changes and new versions of workers.
class ChangeMarkers
{
public:
    /// `previous` is null after a gap, across which a vacuum cannot be dated.
    std::vector<Marker> find(const Sample& sample, const Sample* previous);

private:
    struct Known {
        QStringList columns;
        std::optional<int> schemaVersion;
        QSet<QString> workerVersions;
    };
    static QStringList changesOf(const TableStats& table, Known& known);

    QHash<QString, Known> m_tables;
    Instant m_lastChangeAt;
};

} // namespace qs
