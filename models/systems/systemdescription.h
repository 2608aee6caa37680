#pragma once

#include "models/sample/units.h"

#include <QHash>
#include <QMap>
#include <QStringList>

#include <functional>
#include <optional>
#include <vector>

namespace qs {

/// The pieces of SQL that describe a queue system; docs/configuration.md says what each means.
enum class Part {
    Queue,
    Ready,
    DueAt,
    IsDue,
    Running,
    Failed,
    CreatedAt,
    StartedAt,
    FinishedAt,
    Group,
    Subgroup,
    FetchOrder,
    OtherFetchOrder,
    QueueList,
    Finished,
    Unfinished,
    StuckAt,
    ExpiresAt,
    Id,
    Kind,
    Error,
    Payload,
    IndexKeys,
    IndexWhere,
    IndexName,
    Held,
    Scheduler,
    Supervisor,
    Consumers,
    Channel,
    SchemaVersion,
    Background,
    Schedules,
};

/// One way for a job to wait for a worker.
struct WaitingKind {
    QString where;
    QString dueAt; ///< empty when the table does not record it
    QString isDue; ///< "dueAt has passed", in the form that an index can use
};

/// How one version of a system keeps its jobs.
struct Layout {
    QMap<Part, QString> parts;
    /// Kinds of waiting beside the one that Part::Ready gives.
    std::vector<WaitingKind> alsoWaiting;
    /// No ready row is also running or failed, so probes need not test for it and can stay inside an index.
    bool statesExclusive = false;
    /// Its times have no zone and are in UTC, whatever the session's zone.
    bool isUtc = false;
    /// How often a consumer fetches even when idle, where the library fixes that.
    std::optional<Seconds> fetchEvery;

    bool has(Part part) const { return !parts.value(part).isEmpty(); }
    QString operator[](Part part) const { return parts.value(part); }
    /// The part in parentheses, or the fallback where the system has none.
    QString expression(Part part, const QString& fallback) const;
    /// Every kind of waiting, the one that workers fetch first.
    std::vector<WaitingKind> waitingKinds() const;
    /// Fills in these placeholders and {now}, and gives its times their zone.
    void bind(QHash<QString, QString> pieces,
              const std::function<QString(const QString&, const QHash<QString, QString>&)>& fill);
};

/// "column", "column:type", or either after "table." for a table in the same schema.
struct ColumnNeed {
    QString sibling;
    QString column;
    QString type;
};

struct LayoutVariant {
    std::vector<ColumnNeed> when;
    Layout changes;
};

/// A table beside the main one, which holds the same queues' jobs in other states.
struct SideTable {
    QString name;
    Layout layout;
};

struct SystemDescription {
    QString name;
    /// A user's description names its table; a built-in one is recognised by its columns.
    QString table;
    std::vector<ColumnNeed> columns;
    /// Columns that together rule a table out.
    std::vector<ColumnNeed> without;
    /// Columns that each rule it out.
    std::vector<ColumnNeed> withoutAny;
    /// If set, the only source that it applies to.
    QString source;
    /// Where each queue has a table: what stands before the queue's name.
    QString tablePrefix;
    std::vector<SideTable> sideTables;
    Layout base;
    std::vector<LayoutVariant> variants;

    using HasColumns = std::function<bool(const std::vector<ColumnNeed>&)>;
    /// The base with every variant whose columns exist laid over it, in order.
    Layout layoutFor(const HasColumns& hasColumns) const;
};

/// Those that apply to a source.
std::vector<SystemDescription> systemsFor(std::vector<SystemDescription> systems, const QString& source);

} // namespace qs
