#include "models/presenters/jobquery.h"

#include "models/figures/format.h"
#include "models/jobs/filterwords.h"
#include "models/text/secrets.h"

#include <QRegularExpression>

namespace qs {

namespace {

QString withoutQuotes(const QString& text)
{
    return text.size() > 1 && text.startsWith('"') && text.endsWith('"') ? text.mid(1).chopped(1) : text;
}

/// Its name, with its schema where another queue has that name too.
QString queueWord(const QueueId& queue, const SearchNames& names)
{
    return std::ranges::count(names.queues, queue.name, &QueueId::name) > 1 ? queue.withSchema() : queue.name;
}

QString timeInChip(const TimeBound& time, const SearchNames& names)
{
    if (time.ago)
        return formatDuration(*time.ago) + " ago";
    const auto mark = std::ranges::find(names.marks, time.at, &Marker::at);
    return mark == names.marks.end() ? formatClock(time.at) : say("%1 (%2)", formatClock(time.at), mark->label);
}

TimeBound timeOfWord(const QString& value, const SearchNames& names)
{
    if (value != u"deploy" && value != u"marker")
        return parseTimeBound(value);
    // A note on an alert is a marker too.
    const auto latest =
        std::find_if(names.marks.rbegin(), names.marks.rend(), [](const Marker& mark) { return mark.alert.isEmpty(); });
    if (latest == names.marks.rend())
        throw Error("there is no marker yet; `queuescope mark` sets one");
    return {.at = latest->at};
}

void setQueueByWord(JobFilter& filter, const QString& value, const SearchNames& names)
{
    std::vector<QueueId> named = names.queues;
    std::erase_if(named, [&](const QueueId& queue) { return queue.name != value && queue.withSchema() != value; });
    filter.table = named.size() == 1 ? named.front().table : QString();
    filter.queue = named.size() == 1 ? named.front().name : value;
}

/// Returns whether the key is one of a filter's.
bool applyKeyedWord(JobFilter& filter, const QString& key, const QString& value, const SearchNames& names)
{
    static const QStringList keys{"state", "queue", "kind", "error", "text", "id", "since", "until", "older"};
    if (!keys.contains(key))
        return false;
    if (value.isEmpty())
        throw Error("expected a value after the colon");
    if (key == u"state") {
        if (!jobStateNames.contains(value.toLower()))
            throw Error("expected one of " + jobStateNames.join(", "));
        filter.state = static_cast<JobState>(jobStateNames.indexOf(value.toLower()));
    } else if (key == u"queue") {
        setQueueByWord(filter, value, names);
    } else if (key == u"since" || key == u"until") {
        (key == u"since" ? filter.since : filter.until) = timeOfWord(value, names);
    } else if (key == u"older") {
        filter.olderThan = parseDuration(value);
        if (!filter.olderThan)
            throw Error(say(R"(expected a time with its unit, such as 30m, 2h or 7d, not "%1")", value));
    } else if (key == u"id") {
        // Someone who has only an id does not know where its job is.
        filter = {.id = value};
    } else {
        (key == u"kind" ? filter.kind : key == u"error" ? filter.error : filter.payload) = value;
    }
    return true;
}

/// Returns whether it is more than plain text.
bool applyWord(JobFilter& filter, const QString& word, const SearchNames& names)
{
    static const QRegularExpression field(R"(\A[\w$@.-]+=)", QRegularExpression::UseUnicodePropertiesOption);
    if (word.contains(field)) {
        const FieldMatch match = parseFieldMatch(word);
        // A field has one value, so the later one is meant.
        std::erase_if(filter.fields, [&](const FieldMatch& each) { return each.path == match.path; });
        filter.fields.push_back(match);
        return true;
    }
    return word.contains(':') &&
           applyKeyedWord(filter, word.section(':', 0, 0).toLower(), withoutQuotes(word.section(':', 1)), names);
}

} // namespace

std::vector<JobChip> chipsOf(const JobFilter& filter, const SearchNames& names)
{
    std::vector<JobChip> chips;
    const auto add = [&](const char* key, const QString& value, auto member) {
        if (!value.isEmpty())
            chips.emplace_back(JobChip{say("%1: %2", key, oneLine(value)), filter}).without.*member = {};
    };
    add("queue",
        filter.queue.isEmpty()   ? filter.table
        : filter.table.isEmpty() ? filter.queue
                                 : queueWord({{}, filter.table, filter.queue}, names),
        &JobFilter::queue);
    if (!chips.empty())
        chips.back().without.table.clear();
    add("state", filter.state ? jobStateName(*filter.state) : QString(), &JobFilter::state);
    add("since", filter.since ? timeInChip(*filter.since, names) : QString(), &JobFilter::since);
    add("until", filter.until ? timeInChip(*filter.until, names) : QString(), &JobFilter::until);
    add("older", filter.olderThan ? formatDuration(*filter.olderThan) : QString(), &JobFilter::olderThan);
    add("kind", filter.kind, &JobFilter::kind);
    add("error like", filter.errorPattern, &JobFilter::errorPattern);
    add("error", filter.error, &JobFilter::error);
    add("text", filter.payload, &JobFilter::payload);
    add("id", filter.id, &JobFilter::id);
    add("picked", filter.picked.empty() ? QString() : formatCount(std::ssize(filter.picked)), &JobFilter::picked);
    for (const FieldMatch& field : filter.fields) {
        chips.push_back({maskSecrets(oneLine(field.path.join('.') + '=' + field.value)), filter});
        std::erase(chips.back().without.fields, field);
    }
    return chips;
}

std::vector<JobFilter> filtersWithWords(JobFilter filter, const QString& text, const SearchNames& names)
{
    static const QRegularExpression wordForm(R"((?:"[^"]*"|\S)+)");
    static const QRegularExpression idForm(R"(\A(\d+|[[:xdigit:]]{8}(-?[[:xdigit:]]{4}){3}-?[[:xdigit:]]{12})\z)");
    // Words that are added to one job's id are a new search.
    if (!text.trimmed().isEmpty())
        filter.id.clear();
    QStringList plain;
    for (const QRegularExpressionMatch& match : wordForm.globalMatch(text)) {
        try {
            if (!applyWord(filter, match.captured(), names))
                plain << match.captured();
        } catch (const Error& error) {
            throw Error(say("%1 cannot be read: %2.", match.captured(), error.message()));
        }
    }
    const QString rest = plain.join(' ');
    if (rest.isEmpty() || (jobStateNames.contains(rest) && applyKeyedWord(filter, "state", rest, names)))
        return {filter};
    std::vector<JobFilter> filters;
    if (rest.contains(idForm))
        filters.push_back({.id = rest});
    for (const auto member : {&JobFilter::payload, &JobFilter::error})
        filters.emplace_back(filter).*member = plain.size() == 1 ? withoutQuotes(rest) : rest;
    return filters;
}

QStringList searchSuggestions(const SearchNames& names)
{
    QStringList words{"since:deploy", "since:15m", "since:1h", "since:1d", "until:1h", "older:1d"};
    for (const QString& state : jobStateNames)
        words << "state:" + state;
    for (const QueueId& queue : names.queues) {
        const QString name = queueWord(queue, names);
        words << say(name.contains(' ') ? R"(queue:"%1")" : "queue:%1", name);
    }
    return words;
}

} // namespace qs
