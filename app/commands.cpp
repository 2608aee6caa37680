#include "app/commands.h"

#include "models/alerts/doubts.h"
#include "models/alerts/registry.h"
#include "models/presenters/checkreport.h"

#include <QEventLoop>
#include <QFileInfo>
#include <QTimer>

#include <atomic>
#include <csignal>
#include <cstdio>

namespace qs {

Config configFor(const Options& options)
{
    const bool named = !options.configPath.isEmpty();
    const QString path = named ? options.configPath : defaultConfigPath();
    Config config =
        named || QFileInfo::exists(path) ? loadConfig(path, defaultRuleBook()) : defaultConfig(defaultRuleBook());
    config.interval = options.interval.value_or(config.interval);
    return config;
}

std::vector<Source> sourcesFor(const QStringList& names, const Config& config)
{
    std::vector<Source> sources;
    for (const QString& name : names)
        sources.push_back(Source::resolve(name, config));
    for (const SavedSource& saved : names.isEmpty() ? config.sources : std::vector<SavedSource>()) {
        if (saved.isWatched)
            sources.push_back(Source::resolve(saved.name, config));
    }
    return sources;
}

std::vector<Source> requiredSources(const Options& options, const Config& config)
{
    std::vector<Source> sources = sourcesFor(options.arguments, config);
    const auto variables = {"PGHOST", "PGHOSTADDR", "PGPORT", "PGDATABASE", "PGSERVICE"};
    if (sources.empty() && std::any_of(variables.begin(), variables.end(), qEnvironmentVariableIsSet))
        sources.push_back(Source::resolve({}, config));
    if (sources.empty())
        throw Error(say("%1 needs a connection string, such as postgresql://user@host/database",
                        options.command.isEmpty() ? "the wall" : options.command));
    return sources;
}

std::unique_ptr<Fleet> startTimedWatch(const Options& options)
{
    Config config = configFor(options);
    // Rates and trends need several polls.
    if (!options.interval)
        config.interval = std::min(config.interval, std::max<Seconds>(options.watchFor / 8, 250ms));
    std::vector<Source> sources = requiredSources(options, config);

    auto fleet = std::make_unique<Fleet>(std::move(config), WatchStyle{true, options.wall});
    for (Source& source : sources)
        fleet->add(std::move(source));
    return fleet;
}

void finishTimedWatch(Fleet& fleet, Seconds length)
{
    QEventLoop loop;
    QTimer end;
    end.setTimerType(Qt::PreciseTimer);
    QObject::connect(&end, &QTimer::timeout, &loop, &QEventLoop::quit);
    // The watch starts once every source has answered; a long list of silent hosts gets this long.
    end.start(2min);
    std::optional<Seconds> usualEnd;
    bool wasReading = false;
    QObject::connect(&fleet, &Fleet::updated, &loop, [&] {
        const auto& all = fleet.monitors();
        if (std::ranges::any_of(all, [](const SourceView* each) { return each->history().isEmpty(); }))
            return;
        const Seconds now = steadyNow();
        const bool isFirst = !usualEnd;
        if (isFirst)
            usualEnd = now + (std::ranges::any_of(all, &SourceView::isLive) ? length + 100ms : 0s);
        // What has not been read yet gets more time, and then the time that an alert needs to open.
        const bool isReading = std::ranges::any_of(
            all, [](const SourceView* each) { return each->isLive() && awaitsFirstReading(each->latest()); });
        if (std::exchange(wasReading, isReading) == isReading && !isFirst)
            return;
        const Seconds latestEnd = *usualEnd + 30s;
        const Seconds wanted = isReading ? latestEnd : isFirst ? now : now + length / 2 + fleet.config().interval;
        end.start(toMilliseconds(std::max<Seconds>(std::clamp(wanted, *usualEnd, latestEnd) - now, 0s)));
    });
    loop.exec();
}

bool complainOfUnseen(const Fleet& fleet)
{
    bool any = false;
    for (const auto& monitor : fleet.monitors()) {
        if (const QString why = whyBlind(*monitor); !why.isEmpty()) {
            complain(say("%1: %2", monitor->source().name, why));
            any = true;
        }
    }
    return any;
}

Output::Output(const Options& options, const QString& example) : m_file(options.outPath)
{
    if (options.outPath.isEmpty())
        throw Error(say("%1 needs --out %2", options.command, example));
    if (!m_file.open(QIODevice::WriteOnly))
        fail();
}

void Output::write(const QByteArray& bytes)
{
    if (m_file.write(bytes) != bytes.size() || !m_file.flush() || !m_file.commit())
        fail();
}

void Output::fail() const
{
    throw Error(say("cannot write %1: %2", m_file.fileName(), m_file.errorString()));
}

void print(const QString& text)
{
    std::fputs(text.toUtf8().constData(), stdout);
    std::fflush(stdout);
}

void complain(const QString& message)
{
    std::fprintf(stderr, "queuescope: %s\n", oneLine(message).toUtf8().constData());
}

void onInterrupt(QObject* context, std::function<void()> handler)
{
    static std::atomic_bool interrupted;
    const auto note = [](int) { interrupted = true; };
    std::signal(SIGINT, note);
    std::signal(SIGTERM, note);
#ifdef Q_OS_UNIX
    std::signal(SIGHUP, note);
    // A reader that goes away, as `head -1` does, must not end us before the clean-up.
    std::signal(SIGPIPE, SIG_IGN);
#endif
    auto* timer = new QTimer(context);
    QObject::connect(timer, &QTimer::timeout, context, [handler = std::move(handler)] {
        if (interrupted.exchange(false))
            handler();
    });
    timer->start(100ms);
}

} // namespace qs
