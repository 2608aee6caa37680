#include "app/commands.h"
#include "models/alerts/knownfailures.h"
#include "models/monitor/connector.h"
#include "models/presenters/jobexport.h"
#include "models/presenters/jobtables.h"

#include <QJsonArray>
#include <QJsonDocument>

namespace qs {

namespace {

QString matchesText(const JobMatches& matches, const std::vector<JobDetail>& details)
{
    constexpr size_t mostErrors = 20;
    std::vector<JobShare> errors = matches.byError;
    errors.resize(std::min(errors.size(), mostErrors));
    QStringList blocks{jobTable(matches).toText()};
    for (const JobDetail& detail : details)
        blocks << jobDetailText(detail);
    if (details.empty()) {
        QString payloads;
        for (const Job& job : matches.jobs) {
            if (!job.payload.isNull())
                payloads += oneLine(job.id + ": " + job.payload) + '\n';
        }
        blocks << payloads << shareTable("Error", errors).toText();
    }
    blocks << describeMatches(matches) + '\n';
    blocks.removeAll(QString());
    return blocks.join('\n');
}

int listJobs(const Source& source, const Config& config, const Options& options)
{
    JobSearch search = options.search;
    search.revealsSecrets = options.reveal;
    const JobMatches matches = searchJobs(source, config.systems, search);
    constexpr size_t mostDetails = 10;
    std::vector<JobDetail> details;
    if (!search.filter.id.isEmpty() && matches.jobs.size() <= mostDetails && options.format != Format::Csv) {
        for (const Job& job : matches.jobs) {
            const JobDetail detail = readJob(source, config.systems, job.ref(), search.withPayloads);
            details.push_back(options.reveal && detail.revealed ? *detail.revealed : detail);
        }
    }

    if (options.format == Format::Json) {
        QJsonObject json = jobsJson(matches);
        QJsonArray detailed;
        for (const JobDetail& detail : details)
            detailed << jobDetailJson(detail);
        if (!detailed.isEmpty())
            json["jobs"] = detailed;
        print(QString::fromUtf8(QJsonDocument(json).toJson()));
    } else if (options.format == Format::Csv) {
        print(jobsCsv(matches));
        if (!matches.isComplete || std::ssize(matches.jobs) < matches.matched)
            complain(describeMatches(matches));
    } else {
        print(matchesText(matches, details));
    }
    for (const QString& problem : matches.problems)
        complain(problem);
    return matches.problems.isEmpty() ? 0 : exitRefusedOrFailed;
}

/// The counts are a watch's own, so that the verdict and the file agree.
int acceptFailures(Options options)
{
    options.watchFor = 1s;
    const auto fleet = startTimedWatch(options);
    finishTimedWatch(*fleet, options.watchFor);
    const SourceView& monitor = *fleet->monitors().front();
    const Sample& sample = monitor.latest();
    if (!sample.discovered)
        throw Error(whyBlind(monitor));
    const QString& name = options.search.filter.queue;
    std::vector<QueueStats> queues = sample.queues;
    std::erase_if(queues, [&](const QueueStats& queue) {
        return !name.isEmpty() && queue.id.name != name && queue.id.withSchema() != name;
    });
    if (queues.empty())
        throw Error(name.isEmpty() ? whyBlind(monitor) : say("No queue named %1 was found.", name));

    KnownFailures known(monitor.location());
    const bool undo = options.request.undo;
    QString text;
    for (const QueueStats& queue : queues) {
        const Count& failed = failuresOf(queue);
        if (undo ? known.of(queue.id) > 0 : failed.ifKnown() > 0)
            text += say("  %1: %2\n", oneLine(sample.labelOf(queue.id)),
                        undo ? formatCount(known.of(queue.id)) : formatReading(failed));
        else if (!undo && !failed.isKnown() && failed.quality() != Quality::NotApplicable)
            throw Error(say("The failed jobs of %1 could not be counted: %2.", queue.id.name, failed.reason()));
    }
    if (text.isEmpty()) {
        print(undo ? "No failures are accepted as known.\n" : "There are no failed jobs to accept.\n");
        return 0;
    }
    print((undo ? "These failed jobs will count in the verdict again:\n"
                : "These failed jobs will be left out of alerts and the verdict, until newer ones come:\n") +
          text);
    if (options.apply)
        undo ? known.forget(queues) : known.accept(queues, clockNow());
    print(options.apply ? "\nDone. No job was changed.\n" : "\nNothing has been changed. Add --apply to run it.\n");
    return 0;
}

} // namespace

int runJobs(const Options& options)
{
    if (options.arguments.size() != 1)
        throw Error("jobs takes one connection string");
    const Config config = configFor(options);
    const Source source = Source::resolve(options.arguments[0], config);
    if (source.serve())
        throw Error(needsOwnConnection);
    try {
        if (options.acceptsFailures)
            return acceptFailures(options);
        if (options.operation || options.request.undo || options.listsRuns)
            return operateOnJobs(source.fixer(config), options);
        return listJobs(source, config, options);
    } catch (const Error& error) {
        complain(error.message());
        return exitRefusedOrFailed;
    }
}

} // namespace qs
