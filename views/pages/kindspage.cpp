#include "views/pages/kindspage.h"

#include "models/figures/format.h"
#include "views/elidedlabel.h"
#include "views/pages/tablepage.h"
#include "views/tableview.h"

#include <QBoxLayout>
#include <QComboBox>
#include <QLineEdit>

namespace qs {

static constexpr std::pair<const char*, Seconds> earlierTimes[]{{"the last 5 min with an hour ago", 1h},
                                                                {"the last 5 min with a day ago", 24h},
                                                                {"the last 5 min with a week ago", 7 * 24h}};
static constexpr int firstMarkerEntry = std::size(earlierTimes);
static constexpr std::pair<const char*, Seconds> markerSpans[]{
    {"5 min each side", 5min}, {"15 min each side", 15min}, {"1 h each side", 1h}, {"a day each side", 24h}};

KindsPage::KindsPage()
    : m_comparison(new QComboBox), m_span(new QComboBox), m_note(new ElidedLabel(TextStyle::Muted)),
      m_table(new TableView("Kinds")), m_markerTable(new TableView("Kinds across a marker"))
{
    m_comparison->setObjectName("comparison");
    m_comparison->setAccessibleName("What to compare");
    m_comparison->setSizeAdjustPolicy(QComboBox::AdjustToContents);
    for (const auto& entry : earlierTimes)
        m_comparison->addItem(entry.first);
    m_span->setObjectName("markerSpan");
    m_span->setAccessibleName("Time on each side of the marker");
    for (const auto& entry : markerSpans)
        m_span->addItem(entry.first);
    m_span->setCurrentIndex(1);
    m_note->setObjectName("kindsNote");

    auto* bar = new QHBoxLayout;
    bar->addWidget(plainLabel("Compare"));
    bar->addWidget(m_comparison);
    bar->addWidget(m_span);
    bar->addWidget(filterBox({m_table, m_markerTable}), 1);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(0, 6, 0, 0);
    layout->addLayout(bar);
    layout->addWidget(m_table, 1);
    layout->addWidget(m_markerTable, 1);
    layout->addWidget(m_note);
    m_span->hide();
    m_markerTable->hide();
    for (QComboBox* choice : {m_comparison, m_span})
        connect(choice, &QComboBox::currentIndexChanged, this, &KindsPage::recallAnew);
}

void KindsPage::display(const Selection& selection)
{
    const bool isOtherSource = std::exchange(m_monitor, selection.monitor) != selection.monitor;
    if (!m_monitor)
        return;
    listMarkers();
    if (isOtherSource)
        return recallAnew();
    if (m_monitor->now() - m_askedAt > 30s)
        recall();
    showKinds();
}

void KindsPage::listMarkers()
{
    std::vector<Instant> times;
    QStringList entries;
    for (const Marker& marker : m_monitor->marks()) {
        if (!marker.alert.isEmpty())
            continue;
        times.insert(times.begin(), marker.at);
        entries.prepend(say("before and after %1, %2",
                            fontMetrics().elidedText(oneLine(marker.label), Qt::ElideRight, 300),
                            formatClock(marker.at)));
    }
    if (times == m_markers)
        return;
    int chosen = m_comparison->currentIndex();
    if (chosen >= firstMarkerEntry) {
        const auto same = std::ranges::find(times, m_markers[static_cast<size_t>(chosen - firstMarkerEntry)]);
        chosen = same == times.end() ? 0 : firstMarkerEntry + static_cast<int>(same - times.begin());
        m_askedAt = {};
    }
    m_markers = times;
    const QSignalBlocker quiet(m_comparison);
    while (m_comparison->count() > firstMarkerEntry)
        m_comparison->removeItem(firstMarkerEntry);
    m_comparison->addItems(entries);
    m_comparison->setCurrentIndex(chosen);
}

std::optional<MarkerSides> KindsPage::sides() const
{
    const int marker = m_comparison->currentIndex() - firstMarkerEntry;
    if (marker < 0)
        return std::nullopt;
    return MarkerSides(m_markers[static_cast<size_t>(marker)], markerSpans[m_span->currentIndex()].second, m_askedAt);
}

void KindsPage::recallAnew()
{
    m_before = m_after = {};
    if (!m_monitor)
        return;
    recall();
    showKinds();
}

void KindsPage::recall()
{
    m_askedAt = m_monitor->now();
    m_question = std::make_unique<QObject>();
    m_awaited = 0;
    if (!m_monitor->capabilities().keepsHistory)
        return;
    if (const auto both = sides()) {
        recallSide(both->before, m_before);
        return recallSide(both->after, m_after);
    }
    const Instant then = m_askedAt - earlierTimes[m_comparison->currentIndex()].second;
    recallSide({then - 10min, then + 5min}, m_before);
}

void KindsPage::recallSide(TimeRange range, SideTimes& side)
{
    if (range.length() < 1s)
        return;
    ++m_awaited;
    m_monitor->recallTimes({}, MarkerSides::inside(range), m_question.get(), [this, range, &side](TimesByKind times) {
        if (!m_monitor)
            return;
        if (!sides() || m_monitor->queues().empty()) {
            side.times = std::move(times);
            return takeAnswer();
        }
        // One queue's depth shows for how much of that time the source was watched.
        const QueueId queue = times.empty() ? m_monitor->queues().front() : times.begin()->first.first;
        m_monitor->recall(queue, {range.from - 1min, range.to + 1min}, std::min<Seconds>(range.length() / 100, 1min),
                          m_question.get(), [this, range, times, &side](StoredHistory stored) {
                              side = {times, watchedTime(stored.series[Metric::Ready], range)};
                              takeAnswer();
                          });
    });
}

void KindsPage::takeAnswer()
{
    if (--m_awaited == 0 && m_monitor)
        showKinds();
}

void KindsPage::showKinds()
{
    const Sample& sample = m_monitor->latest();
    const bool isAcrossMarker = sides().has_value();
    m_span->setVisible(isAcrossMarker);
    m_table->setVisible(!isAcrossMarker);
    m_markerTable->setVisible(isAcrossMarker);
    if (isAcrossMarker) {
        Table table = markerTable(sample, m_before, m_after);
        if (isLoading())
            table.whenEmpty = "Reading the history…";
        m_markerTable->setTable(std::move(table));
    } else {
        Table table = kindTable(sample, m_before.times);
        m_table->setTable(m_monitor->isLive() ? std::move(table) : Table{table.columns, {}, "Not connected"});
    }
    m_note->setFullText(note());
}

QString KindsPage::note() const
{
    QStringList sentences;
    if (!m_monitor->capabilities().keepsHistory) {
        sentences << "No history is kept here, so there is nothing to compare with.";
    } else if (const auto both = sides(); both && both->after.length() < 1s) {
        sentences << say("Times are stored by the %1 here, so those after the marker begin at %2.",
                         both->step > 1min ? "hour" : "minute", formatClock(both->after.from));
    } else if (both) {
        sentences << say("Before → after: %1 to %2, and %3 to %4. The marker's own %5 is left out.",
                         formatClock(both->before.from), formatClock(both->before.to), formatClock(both->after.from),
                         formatClock(both->after.to), both->step > 1min ? "hour" : "minute");
    } else if (m_markers.empty()) {
        sentences << "Mark a deploy to compare before and after it.";
    }
    if (m_monitor->source().madeUpUntil)
        sentences << "The demo's earlier figures are made up.";
    QStringList untimed;
    for (const QueueStats& queue : m_monitor->latest().queues) {
        if (queue.times.quality() == Quality::NotApplicable && !untimed.contains(queue.id.system))
            untimed << queue.id.system;
    }
    if (!untimed.isEmpty())
        sentences << say("No times are known for %1.", untimed.join(", "));
    return sentences.join(' ');
}

} // namespace qs
