#pragma once

#include "models/figures/jobs.h"
#include "models/history/markers.h"

namespace qs {

/// What the words of a search can name.
struct SearchNames {
    std::vector<QueueId> queues;
    /// Oldest first.
    std::vector<Marker> marks;
};

/// One part of a filter, as the search box shows it.
struct JobChip {
    QString text;
    JobFilter without;
};

std::vector<JobChip> chipsOf(const JobFilter& filter, const SearchNames& names);

/// The filter with these words added: `order=48151`, `state:failed`, `since:deploy`, `error:"no route"`. A plain word
/// may be an id, or text in the payload or the error, so there is a filter for each, to be tried in turn.
/// Throws an Error that names the word that cannot be read.
std::vector<JobFilter> filtersWithWords(JobFilter filter, const QString& text, const SearchNames& names);

/// Words to complete what is being typed.
QStringList searchSuggestions(const SearchNames& names);

} // namespace qs
