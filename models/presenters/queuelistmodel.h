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
    /// Every figure is unknown unless they are live.
    const QueueStats& statsOrUnknown() const;
    bool operator==(const Selection&) const = default;
};

/// "paused", "dead letters" or nothing.
QString stateWord(const QueueStats& queue);

/// Each source followed by its queues, worst first.
class QueueListModel : public QAbstractListModel
{
    Q_OBJECT
public:
    struct Entry {
        Selection selection;
        Health health = Health::Unknown;
        QString title;
        /// Orders queues of equal health. It is coarse: a list that reshuffles at every poll cannot be clicked.
        int urgency = 0;

        /// These are read when they are shown, so that they agree with the rest of the screen.
        QString subtitle() const;
        QString depth() const;
        QString age() const;
        bool isStale() const;
    };

    explicit QueueListModel(const Fleet& fleet, QObject* parent = nullptr);

    /// The source's own entry, and then those of its queues that match.
    static std::vector<Entry> entriesOf(SourceView& monitor, const QString& filter);
    /// The queues of them all, worst first. A source with no queue stands for itself, so that none is left out.
    static std::vector<Entry> entriesOf(const std::vector<SourceView*>& monitors);

    /// The queue that the verdict is about, or else the worst; only the source if it has none.
    static Selection leadOf(SourceView& monitor);

    /// The same for the first source in the list, which must not be empty.
    Selection lead() const;

    void setFilter(const QString& text);
    /// While it is held, no entry changes its place.
    void holdOrder(bool holds) { m_holdsOrder = holds; }
    const Entry& entry(const QModelIndex& index) const { return m_entries[index.row()]; }
    QModelIndex indexOf(const Selection& selection) const;

    int rowCount(const QModelIndex& parent = {}) const override;
    QVariant data(const QModelIndex& index, int role) const override;

signals:
    /// The rows are the same, and what they say may not be. Qt's views would walk every row of a dataChanged().
    void refreshed();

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
