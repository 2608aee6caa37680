#pragma once

#include "models/presenters/joblist.h"

#include <QSplitter>

namespace qs {

class TableView;

/// The matches by state, by error and by kind. A click or Enter on a group filters by it.
class JobGroups : public QSplitter
{
    Q_OBJECT
public:
    JobGroups();

    void display(const JobMatches& matches, const JobFilter& filter);
    /// Drops the groups that were kept from an earlier search.
    void forget();

signals:
    void chosen(qs::JobGrouping grouping, const QString& key);

private:
    struct Section {
        JobGrouping grouping;
        TableView* view;
        /// The filter whose matches it shows.
        std::optional<JobFilter> filter;
    };

    std::vector<Section> m_sections;
};

} // namespace qs
