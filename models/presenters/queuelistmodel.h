#pragma once

#include "models/monitor/fleet.h"

#include <QAbstractListModel>
#include <QPointer>
#include <QTimer>

#include <map>

namespace qs {

/// A source, or one of its queues.
struct Selection {
    QPointer<SourceView> monitor;
    std::optional<QueueId> queue;

    /// Null unless the queue's figures are live.
    const QueueStats* stats() const
    {
        return queue && monitor && monitor->isLive() ? monitor->latest().queue(*queue) : nullptr;
    }
    bool operator==(const Selection&) const = default;
};

/// Each source followed by its queues, worst first.
class QueueListModel : public QAbstractListModel
{
public:
    struct Entry {
        Selection selection;
        Health health = Health::Unknown;
        QString title;
        QString subtitle;
        QString depth;
        QString age;
        /// Orders queues of equal health. It is coarse: a list that reshuffles at every poll cannot be clicked.
        int urgency = 0;
        bool isStale = false;
    };

    explicit QueueListModel(const Fleet& fleet, QObject* parent = nullptr);

    /// The source's own entry, and then those of its queues that match.
    static std::vector<Entry> entriesOf(SourceView& monitor, const QString& filter);

    /// The queue that the verdict is about, or else the worst; only the source if it has none.
    static Selection leadOf(SourceView& monitor);

    void setFilter(const QString& text);
    /// While it is held, no entry changes its place.
    void holdOrder(bool holds) { m_holdsOrder = holds; }
    const Entry& entry(const QModelIndex& index) const { return m_entries[index.row()]; }
    QModelIndex indexOf(const Selection& selection) const;

    int rowCount(const QModelIndex& parent = {}) const override;
    QVariant data(const QModelIndex& index, int role) const override;

private:
    /// That source has changed, or with none any may have.
    void invalidate(const SourceView* changed = nullptr);
    void refresh();

    const Fleet& m_fleet;
    QString m_filter;
    bool m_holdsOrder = false;
    std::vector<Entry> m_entries;
    QTimer m_batch;
    std::map<const SourceView*, std::vector<Entry>> m_bySource;
};

} // namespace qs
