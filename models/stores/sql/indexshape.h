#pragma once

#include "models/systems/layout.h"

namespace qs {

struct IndexKey {
    QString column;
    bool descending = false;
    bool nullsFirst = false;

    QString toSql() const;
    bool operator==(const IndexKey&) const = default;
};

using IndexKeys = std::vector<IndexKey>;

/// Reads an ORDER BY or an index's key list.
IndexKeys parseKeys(const QString& list);
QString shapeText(const IndexKeys& keys, const QString& predicate);

/// The index that a system's fetch needs.
struct WantedIndex {
    IndexKeys keys;
    QString predicate;
    /// The keys that the fetch orders by.
    IndexKeys order;
    /// Columns that the fetch holds to one value, so that they may come before those, in any order.
    QStringList pinned;
    QString queueColumn;
    /// A library's fetch filters by queue; a user's may not.
    bool needsQueue = false;
    /// The fetch takes only some of the rows.
    bool filters = false;

    /// Empty where the description gives no fetch order.
    static std::optional<WantedIndex> of(const Layout& layout);

    /// Whether an index with these keys hands the fetch its rows in order, without walking past others.
    bool isServedBy(const IndexKeys& found, bool predicateSkipsFinished) const;
};

} // namespace qs
