#include "app/options.h"

#include "models/config/servesettings.h"
#include "models/files/files.h"
#include "models/jobs/filterwords.h"

#include <QCommandLineParser>
#include <QHostAddress>
#include <QRegularExpression>

namespace qs {

namespace {

QStringList jobOperationFlags()
{
    return jobOperationNames.first(static_cast<int>(JobOperation::Pause));
}

/// What each command takes beside --config and --interval.
const QMap<QString, QStringList>& optionsByCommand()
{
    static const QMap<QString, QStringList> options{
        {"", {"wall", "theme"}},
        {"demo", {"incident", "list", "serve", "wall", "theme"}},
        {"report", {"out", "for", "last", "theme"}},
        {"serve", {"listen"}},
        {"mark", {}},
        {"check", {"for", "format"}},
        {"fix", {"apply", "undo", "no-undo", "set", "format"}},
        {"jobs", QStringList{"queue",
                             "state",
                             "kind",
                             "error",
                             "match",
                             "id",
                             "older-than",
                             "limit",
                             "payloads",
                             "reveal",
                             "for",
                             "format",
                             "apply",
                             "undo",
                             "rate",
                             "set",
                             "all",
                             "no-undo",
                             "run",
                             "runs",
                             "restore-unsettled",
                             "field",
                             "since",
                             "until",
                             "set-field",
                             "accept-failures"} +
                     jobOperationFlags()},
        {"snapshot", {"for", "out", "size", "page", "wall", "theme"}},
    };
    return options;
}

Seconds durationOption(const QCommandLineParser& parser, const QString& name, Seconds least, Seconds most)
{
    const auto value = parseDuration(parser.value(name));
    if (!value || *value < least || *value > most)
        throw Error(say("--%1 takes a duration with its unit, such as 2s, between %2 and %3", name,
                        formatDuration(least), formatDuration(most)));
    return *value;
}

QString choiceOption(const QCommandLineParser& parser, const QString& name, const QStringList& choices)
{
    QString value = parser.value(name).toLower();
    if (!choices.contains(value))
        throw Error(say("--%1 takes %2", name, choices.join(" or ")));
    return value;
}

QSize sizeOption(const QString& text)
{
    const auto match = QRegularExpression(R"(^(\d{1,5})[xX×](\d{1,5})$)").match(text);
    const QSize size(match.captured(1).toInt(), match.captured(2).toInt());
    if (size.width() < 800 || size.height() < 600 || std::max(size.width(), size.height()) > 8192)
        throw Error("--size takes WIDTHxHEIGHT, from 800x600 to 8192x8192");
    return size;
}

void readListenOption(const QString& text, Options& options)
{
    const auto address = ListenAddress::parse(text);
    if (!address)
        throw Error("--listen takes ADDRESS:PORT, such as 127.0.0.1:9187");
    options.listenAddress = QHostAddress(address->host);
    options.listenPort = address->port;
    options.isListenGiven = true;
}

/// Reads each value of an option, and names the option if one is wrong.
template <typename T>
std::vector<T> parsedValues(const QCommandLineParser& parser, const QString& name, T (*parse)(const QString&))
{
    std::vector<T> values;
    try {
        for (const QString& text : parser.values(name))
            values.push_back(parse(text));
    } catch (const Error& error) {
        throw Error(say("--%1: %2", name, error.message()));
    }
    return values;
}

JobFilter filterOptions(const QCommandLineParser& parser)
{
    // An empty value is most often a variable that was not set, and must not widen an operation to every job.
    for (const char* name : {"queue", "state", "kind", "error", "match", "id", "older-than", "since", "until"}) {
        if (parser.isSet(name) && (parser.values(name).size() > 1 || parser.value(name).isEmpty()))
            throw Error(say("--%1 takes one value, which must not be empty", name));
    }
    JobFilter filter{.queue = parser.value("queue"),
                     .kind = parser.value("kind"),
                     .error = parser.value("error"),
                     .payload = parser.value("match"),
                     .id = parser.value("id")};
    if (parser.isSet("state"))
        filter.state = static_cast<JobState>(jobStateNames.indexOf(choiceOption(parser, "state", jobStateNames)));
    if (parser.isSet("older-than"))
        filter.olderThan = durationOption(parser, "older-than", 0s, 36500 * 24h);
    filter.fields = parsedValues(parser, "field", parseFieldMatch);
    for (const auto& [name, bound] : {std::pair{"since", &filter.since}, {"until", &filter.until}}) {
        if (parser.isSet(name))
            *bound = parsedValues(parser, name, parseTimeBound).front();
    }
    return filter;
}

void readJobOptions(const QCommandLineParser& parser, Options& options)
{
    JobSearch& search = options.search = {filterOptions(parser)};
    options.reveal = parser.isSet("reveal");
    search.withPayloads = parser.isSet("payloads") || options.reveal;
    search.timeLimit = parser.isSet("for") ? options.watchFor : 2min;
    if (parser.isSet("limit")) {
        bool isNumber = false;
        search.limit = parser.value("limit").toInt(&isNumber);
        if (!isNumber || search.limit < 0 || search.limit > JobSearch::longestList)
            throw Error(say("--limit takes a number from 0 to %1", JobSearch::longestList));
    }
    for (const QString& flag : jobOperationFlags()) {
        if (parser.isSet(flag) && options.operation)
            throw Error(say("--%1 and --%2 do not go together", jobOperationName(*options.operation), flag));
        if (parser.isSet(flag))
            options.operation = static_cast<JobOperation>(jobOperationNames.indexOf(flag));
    }
    if (parser.isSet("rate"))
        options.request.settings["rate"] = parser.value("rate");
    options.request.edits = parsedValues(parser, "set-field", parseFieldEdit);
    if (parser.isSet("set-field") && !parser.isSet("retry") && !parser.isSet("run-now") && !parser.isSet("clone"))
        throw Error("--set-field needs --retry, --run-now or --clone");
    options.acceptsFailures = parser.isSet("accept-failures");
    if (options.acceptsFailures) {
        static const QStringList allowed{"accept-failures", "queue", "undo", "apply", "config", "interval"};
        for (const QString& name : parser.optionNames()) {
            if (!allowed.contains(name))
                throw Error(
                    say("--accept-failures takes all the failures of a queue, so --%1 does not go with it", name));
        }
        return;
    }
    options.listsRuns = parser.isSet("runs");
    if (options.listsRuns &&
        (options.operation || options.request.undo || search.filter != JobFilter() || options.format == Format::Csv))
        throw Error("--runs lists every run, so it takes no filter, no operation and no --format csv");
    if (parser.isSet("run") && search.filter != JobFilter())
        throw Error("--run takes back that whole run, so a filter does not go with it");
    const bool operates = options.operation || options.request.undo;
    for (const char* name : {"apply", "rate", "set", "all", "no-undo"}) {
        if (parser.isSet(name) && !operates)
            throw Error(say("--%1 needs an operation: --%2", name, jobOperationFlags().join(", --")));
    }
    // A limit would look like a limit on the jobs that are changed.
    if (operates && (parser.isSet("limit") || parser.isSet("for") || options.format == Format::Csv))
        throw Error("an operation takes every job that matches, so --limit, --for and --format csv do not go with it");
}

ActionRequest requestOptions(const QCommandLineParser& parser)
{
    ActionRequest request{.undo = parser.isSet("undo"),
                          .run = parser.value("run"),
                          .saving = parser.isSet("no-undo") ? Saving::Off : Saving::Required,
                          .mayTakeEveryJob = parser.isSet("all"),
                          .restoresUnsettled = parser.isSet("restore-unsettled")};
    for (const char* name : {"run", "restore-unsettled"}) {
        if (parser.isSet(name) && !request.undo)
            throw Error(say("--%1 needs --undo", name));
    }
    if (parser.isSet("run") && request.run.isEmpty())
        throw Error("--run takes the id of a run, which --runs lists");
    for (const QString& setting : parser.values("set")) {
        if (setting.indexOf('=') < 1 || setting.endsWith('='))
            throw Error("--set takes KEY=VALUE");
        request.settings[setting.section('=', 0, 0)] = setting.section('=', 1);
    }
    return request;
}

void readValues(const QCommandLineParser& parser, Options& options)
{
    options.configPath = parser.value("config");
    options.outPath = parser.value("out");
    options.incident = parser.value("incident");
    options.list = parser.isSet("list");
    options.serve = parser.isSet("serve");
    options.apply = parser.isSet("apply");
    options.request = requestOptions(parser);
    if (parser.isSet("interval"))
        options.interval = durationOption(parser, "interval", Config::shortestInterval, Config::longestInterval);
    if (parser.isSet("for"))
        options.watchFor = durationOption(parser, "for", 0s, 24h);
    if (parser.isSet("last"))
        options.last = durationOption(parser, "last", 1s, 30 * 24h);
    if (parser.isSet("format")) {
        static const QStringList all{"text", "json", "prometheus", "csv"};
        QStringList formats = all.first(options.command == u"check" ? 3 : 2);
        if (options.command == u"jobs")
            formats << "csv";
        options.format = static_cast<Format>(all.indexOf(choiceOption(parser, "format", formats)));
    }
    if (options.command == u"jobs")
        readJobOptions(parser, options);
    if (parser.isSet("listen"))
        readListenOption(parser.value("listen"), options);
    options.wall = parser.isSet("wall");
    for (const auto& [one, other] :
         {std::pair{"for", "last"}, {"wall", "page"}, {"wall", "serve"}, {"undo", "no-undo"}}) {
        if (parser.isSet(one) && parser.isSet(other))
            throw Error(say("--%1 and --%2 do not go together", one, other));
    }
    if (parser.isSet("theme"))
        options.theme =
            choiceOption(parser, "theme", {"light", "dark"}) == u"dark" ? ThemeKind::Dark : ThemeKind::Light;
    if (parser.isSet("size"))
        options.size = sizeOption(parser.value("size"));
    if (parser.isSet("page"))
        options.page = parser.value("page").toLower();
}

} // namespace

Options parseOptions(const QStringList& arguments)
{
    QCommandLineParser parser;
    for (const char* name :
         {"config",     "interval", "for",    "format", "out",   "size",  "page",  "theme",    "incident",
          "set",        "last",     "listen", "queue",  "state", "kind",  "error", "match",    "id",
          "older-than", "limit",    "rate",   "run",    "field", "since", "until", "set-field"})
        parser.addOption({name, {}, "value"});
    for (const QString& name : QStringList{"help", "h", "version", "list", "serve", "apply", "undo", "wall", "payloads",
                                           "reveal", "all", "no-undo", "runs", "restore-unsettled", "accept-failures"} +
                                   jobOperationFlags())
        parser.addOption(QCommandLineOption(name));
    if (!parser.parse(arguments))
        throw Error(parser.errorText() + " See queuescope --help.");

    Options options{.arguments = parser.positionalArguments()};
    if (parser.isSet("help") || parser.isSet("h"))
        return {.reply = fileText(":/resources/help.txt")};
    if (parser.isSet("version"))
        return {.reply = "queuescope " QUEUESCOPE_VERSION "\n"};

    if (!options.arguments.isEmpty() && !options.arguments[0].isEmpty() &&
        optionsByCommand().contains(options.arguments[0]))
        options.command = options.arguments.takeFirst();
    for (const QString& name : parser.optionNames()) {
        if (name != u"config" && name != u"interval" && !optionsByCommand()[options.command].contains(name))
            throw Error(say("%1 does not take --%2. See queuescope --help.",
                            options.command.isEmpty() ? "the window" : options.command, name));
    }
    readValues(parser, options);
    return options;
}

} // namespace qs
