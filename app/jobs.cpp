#include "app/commands.h"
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
        if (options.operation || options.request.undo || options.listsRuns)
            return operateOnJobs(source.fixer(config), options);
        return listJobs(source, config, options);
    } catch (const Error& error) {
        complain(error.message());
        return exitRefusedOrFailed;
    }
}

} // namespace qs
