#pragma once

#include "models/monitor/sourceview.h"

#include <QMenu>
#include <QPointer>

namespace qs {

/// Saves all the matches of a filter, by a search of its own that goes on in the background.
class JobExportMenu : public QMenu
{
    Q_OBJECT
public:
    explicit JobExportMenu(QWidget* parent);

    void setJobs(SourceView* source, const JobFilter& filter);

signals:
    /// How far it has got, and how it ended.
    void reported(const QString& text);

private:
    enum class Format { Csv, Json };

    void askWhere(Format format);
    void save(const JobMatches& matches, Format format, const QString& path);
    void finish(const QString& text);
    void setBusy(bool isBusy);

    QPointer<SourceView> m_source;
    JobFilter m_filter;
    QAction* m_withPayloads;
    QAction* m_stop;
    SourceRequest m_search;
    std::unique_ptr<Thread> m_writer;
};

} // namespace qs
