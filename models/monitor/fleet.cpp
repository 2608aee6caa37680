#include "models/monitor/fleet.h"

#include "models/monitor/sourcemonitor.h"

namespace qs {

Fleet::Fleet(Config config, WatchStyle style) : m_config(std::move(config)), m_style(std::move(style)) {}

Fleet::~Fleet()
{
    // Together, or each would get a wait of its own.
    for (const auto& monitor : m_monitors)
        monitor->stop();
}

void Fleet::keepHistory()
{
    if (!m_config.keepsHistory)
        return;
    m_recorder = std::make_unique<Recorder>(m_config.historyBytes);
    connect(m_recorder.get(), &Recorder::problemChanged, this, &Fleet::checkProblems);
}

void Fleet::sendNotices(bool hasDesktop)
{
    m_notifier = std::make_unique<Notifier>(m_config.notices, hasDesktop);
    connect(m_notifier.get(), &Notifier::changed, this, &Fleet::checkProblems);
}

SourceView& Fleet::add(Source source)
{
    return addMonitor(std::move(source), m_config);
}

SourceMonitor& Fleet::addMonitor(Source source, const Config& config, Recorder* ownRecorder)
{
    if (m_monitors.size() >= Config::mostSources)
        throw Error(say("at most %1 sources can be watched at once", Config::mostSources));
    const auto isTaken = [&](const auto& monitor) { return monitor->source().name == source.name; };
    const QString wanted = source.name;
    for (int copy = 2; std::any_of(m_monitors.begin(), m_monitors.end(), isTaken); ++copy)
        source.name = say("%1 (%2)", wanted, copy);

    Recorder* recorder = source.isThrowaway ? ownRecorder : m_recorder.get();
    SourceMonitor* monitor =
        m_monitors.emplace_back(std::make_unique<SourceMonitor>(std::move(source), config, m_style, recorder)).get();
    m_views.push_back(monitor);
    connect(monitor, &SourceView::updated, this, [this, monitor] {
        if (m_notifier && !monitor->source().isThrowaway)
            m_notifier->observe(*monitor);
        emit updated(monitor);
    });
    emit updated(monitor);
    return *monitor;
}

void Fleet::remove(const SourceView* monitor)
{
    if (m_recorder)
        m_recorder->release(monitor->source().key());
    if (m_notifier)
        m_notifier->release(monitor->source());
    std::erase(m_views, monitor);
    std::erase_if(m_monitors, [&](const auto& each) { return each.get() == monitor; });
    emit updated(nullptr);
}

void Fleet::adopt(const Config& saved)
{
    m_config.sources = saved.sources;
    m_config.systems = saved.systems;
    m_config.rules = saved.rules;
    for (const auto& monitor : m_monitors)
        monitor->adopt(saved);
    checkProblems();
}

QString Fleet::historyProblem() const
{
    return m_recorder ? m_recorder->problem() : QString();
}

QStringList Fleet::problems() const
{
    QStringList all = m_notifier ? m_notifier->problems() : QStringList();
    if (const QString problem = historyProblem(); !problem.isEmpty())
        all << problem;
    for (const SavedSource& saved : m_config.sources) {
        if (holdsPassword(saved.url) || holdsPassword(saved.actionUrl))
            all << say(
                "The config file holds a password for \"%1\". Move it to the keychain, .pgpass or a password_command.",
                saved.name);
    }
    return all;
}

void Fleet::checkProblems()
{
    if (const QStringList now = problems(); std::exchange(m_reported, now) != now)
        emit problemsChanged();
}

} // namespace qs
