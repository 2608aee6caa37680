#include "views/pages/alertspage.h"

#include "models/monitor/fleet.h"
#include "models/monitor/notifier.h"
#include "models/presenters/alertjobs.h"
#include "models/presenters/incidentsummary.h"
#include "views/actionbar.h"
#include "views/dialogs/manualwindow.h"
#include "views/incident/cards.h"
#include "views/incident/incidentlist.h"
#include "views/incident/incidentview.h"
#include "views/report/exportmenu.h"
#include "views/report/exports.h"

#include <QBoxLayout>
#include <QClipboard>
#include <QGuiApplication>
#include <QLabel>
#include <QLineEdit>
#include <QPushButton>
#include <QStackedWidget>

namespace qs {

static std::optional<JobFilter> jobsOfIncident(const AlertGroup& incident, const SourceView& monitor)
{
    for (const Alert* alert : incident.alerts) {
        if (auto jobs = jobsOfAlert(*alert, monitor))
            return jobs;
    }
    return std::nullopt;
}

static QString sqlOfIncident(const AlertGroup& incident)
{
    const auto first =
        std::ranges::find_if(incident.alerts, [](const Alert* each) { return !each->finding.sql.isEmpty(); });
    return first == incident.alerts.end() ? QString() : (*first)->finding.sql;
}

AlertsPage::AlertsPage()
    : m_stack(new QStackedWidget), m_emptyTitle(plainLabel({}, TextStyle::Heading)),
      m_emptyText(wrappingLabel(TextStyle::Muted)), m_count(plainLabel({}, TextStyle::Muted)), m_filter(new QLineEdit),
      m_list(new IncidentList), m_view(new IncidentView), m_actions(new ActionBar("Alerts"))
{
    m_filter->setObjectName("filter Alerts");
    m_filter->setAccessibleName("Filter the incidents");
    m_filter->setPlaceholderText("Filter");
    m_filter->setClearButtonEnabled(true);
    auto* top = new QHBoxLayout;
    top->setContentsMargins(0, 0, 4, 0);
    top->addWidget(m_filter, 1);
    top->addWidget(m_count);
    auto* side = new QWidget;
    side->setMinimumWidth(220);
    side->setMaximumWidth(330);
    side->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    auto* sideLayout = new QVBoxLayout(side);
    sideLayout->setContentsMargins(0, 0, 0, 0);
    sideLayout->addLayout(top);
    sideLayout->addWidget(m_list, 1);

    auto* both = new QWidget;
    auto* columns = new QHBoxLayout(both);
    columns->setContentsMargins(0, 0, 0, 0);
    columns->setSpacing(10);
    columns->addWidget(side, 2);
    columns->addWidget(m_view, 8);
    m_stack->addWidget(buildEmptyState());
    m_stack->addWidget(both);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(0, 6, 0, 0);
    layout->addWidget(m_stack);
    setFocusProxy(m_list);

    buildButtons();
    connect(m_list, &IncidentList::chosen, this, [this](const QString& alertId) {
        m_chosenId = alertId;
        refresh();
    });
    connect(m_filter, &QLineEdit::textChanged, this, &AlertsPage::refresh);
}

QWidget* AlertsPage::buildEmptyState()
{
    auto* empty = new QWidget;
    auto* layout = new QVBoxLayout(empty);
    layout->addStretch(2);
    for (QLabel* label : {m_emptyTitle, m_emptyText}) {
        label->setAlignment(Qt::AlignCenter);
        layout->addWidget(label);
    }
    layout->addStretch(3);
    return empty;
}

void AlertsPage::buildButtons()
{
    const auto add = [this](IncidentView::Spot spot, const char* text, const char* name,
                            const std::function<void(const AlertGroup&)>& act) {
        auto* button = new QPushButton(text);
        button->setObjectName(name);
        connect(button, &QPushButton::clicked, this, [this, act] {
            if (const auto incident = current())
                act(*incident);
        });
        m_view->addButton(spot, button);
        return button;
    };
    m_acknowledge = add(IncidentView::Header, "Acknowledge", "acknowledgeIncident", [this](const AlertGroup&) {
        try {
            m_fleet->perform(*m_monitor, {.kind = SourceCommand::Acknowledge, .by = thisUser()});
        } catch (const Error& error) {
            emit reported("Failed: " + error.message());
        }
    });
    m_acknowledge->setToolTip("Sends no more notices of this source's present incidents, except when they end");
    add(IncidentView::Header, "Add a note…", "addNote",
        [this](const AlertGroup& each) { emit noteWanted(each.root().id()); });
    add(IncidentView::Header, "Copy summary", "copyIncident", [this](const AlertGroup& each) {
        QGuiApplication::clipboard()->setText(incidentMarkdown({*m_monitor, each}));
        emit reported("The summary is on the clipboard, as Markdown.");
    });
    add(IncidentView::Header, "Save report…", "saveIncident", [this](const AlertGroup&) { saveReport(); });

    m_view->addButton(IncidentView::Fix, m_actions);
    connect(m_actions, &ActionBar::chosen, this, &Page::actionChosen);
    m_showJobs = add(IncidentView::Fix, "Show jobs", "showAlertJobs", [this](const AlertGroup& each) {
        if (const auto jobs = jobsOfIncident(each, *m_monitor))
            emit jobsWanted(*jobs);
    });
    add(IncidentView::Charts, "All charts", "showAlertCharts",
        [this](const AlertGroup& each) { emit chartsWanted(each.root().id()); });
    m_copySql = add(IncidentView::Evidence, "Copy SQL", "copySql",
                    [](const AlertGroup& each) { QGuiApplication::clipboard()->setText(sqlOfIncident(each)); });
    add(IncidentView::Evidence, "Manual", "explainAlert",
        [this](const AlertGroup& each) { ManualWindow::openAt(this, '#' + each.root().rule); });
}

void AlertsPage::acknowledgeThrough(Fleet& fleet)
{
    m_fleet = &fleet;
    if (fleet.notifier()) {
        connect(fleet.notifier(), &Notifier::changed, this, [this] {
            if (const auto incident = isVisible() ? current() : std::nullopt)
                showOnCall(*incident);
        });
    }
}

void AlertsPage::display(const Selection& selection)
{
    m_monitor = selection.monitor;
    refresh();
}

void AlertsPage::showIncident(const QString& alertId)
{
    m_chosenId = alertId;
    m_filter->clear();
    refresh();
}

std::optional<AlertGroup> AlertsPage::current() const
{
    return m_monitor ? incidentWithAlert(m_monitor->allAlerts(), m_shownId) : std::nullopt;
}

void AlertsPage::refresh()
{
    // The rest are found with the filter.
    constexpr size_t mostListed = 200;
    if (!m_monitor)
        return;
    std::vector<AlertGroup> incidents = groupIntoIncidents(m_monitor->allAlerts());
    m_stack->setCurrentIndex(incidents.empty() ? 0 : 1);
    if (incidents.empty()) {
        const QString blind = m_monitor->history().isEmpty() ? "it has not answered yet" : whyBlind(*m_monitor);
        m_emptyTitle->setText("No incident is on record for " + m_monitor->source().name);
        m_emptyText->setText(blind.isEmpty()
                                 ? "When something goes wrong, its page here tells what hurts, why, and what to do."
                                 : say("One could be missed: %1.", blind));
        return m_shownId.clear();
    }
    const auto open = std::ranges::count_if(incidents, [](const AlertGroup& each) { return !each.endedAt; });
    m_count->setText(say("%1 open, %2 past", open, std::ssize(incidents) - open));

    const auto isChosen = [&](const AlertGroup& each) { return each.has(m_chosenId); };
    const auto isHidden = [words = m_filter->text().trimmed()](const AlertGroup& each) {
        return std::ranges::none_of(each.alerts, [&](const Alert* alert) {
            return alert->rule.contains(words, Qt::CaseInsensitive) ||
                   alert->finding.summary.contains(words, Qt::CaseInsensitive);
        });
    };
    const auto chosen = std::ranges::find_if(incidents, isChosen);
    const auto first = std::ranges::find_if_not(incidents, isHidden);
    const AlertGroup shown = chosen != incidents.end()  ? *chosen
                             : first != incidents.end() ? *first
                                                        : incidents.front();
    m_shownId = shown.root().id();

    std::vector<AlertGroup> listed;
    std::optional<size_t> place;
    for (AlertGroup& each : incidents) {
        const bool isShown = &each.root() == &shown.root();
        if (isHidden(each) || (listed.size() >= mostListed && !isShown))
            continue;
        place = isShown ? listed.size() : place;
        listed.push_back(std::move(each));
    }
    m_list->display(listed, place, m_monitor->isLive() ? m_monitor->latest().at : m_monitor->now(),
                    m_monitor->isLive());
    showStory(shown);
}

void AlertsPage::showStory(const AlertGroup& incident)
{
    const IncidentStory story(*m_monitor, incident);
    recallIfNeeded(story);
    m_view->display(story, {story, m_charts});
    m_actions->offer(story.fixes);
    m_showJobs->setVisible(jobsOfIncident(incident, *m_monitor).has_value());
    m_copySql->setVisible(!sqlOfIncident(incident).isEmpty());
    showOnCall(incident);
}

void AlertsPage::showOnCall(const AlertGroup& incident)
{
    const OnCallState state = m_fleet ? m_fleet->onCall(*m_monitor) : OnCallState();
    m_acknowledge->setVisible(!incident.endedAt && incident.matters() && state.unacknowledged + state.acknowledged > 0);
    m_acknowledge->setEnabled(state.unacknowledged > 0);
    m_acknowledge->setText(state.unacknowledged > 0 ? "Acknowledge" : "Acknowledged");
}

void AlertsPage::recallIfNeeded(const IncidentStory& story)
{
    if (const Selection charted{m_monitor, story.queue}; charted != m_charts.selection)
        m_charts = {charted};
    const Instant now = m_monitor->now();
    const Instant started = m_monitor->history().startedAt();
    const bool isInMemory =
        !m_monitor->history().isEmpty() && story.range.from >= std::max(started, now - Series::detailSpan);
    const auto& past = m_charts.past;
    if (!story.queue || !m_monitor->capabilities().keepsHistory || m_isRecalling || isInMemory ||
        (past && past->range.from <= story.range.from && past->range.length() < story.range.length() * 4 &&
         past->range.to >= std::min(story.range.to, std::max(now - 10min, started))))
        return;
    m_isRecalling = true;
    // The range of an open incident grows at both ends.
    m_monitor->recall(*story.queue, {story.range.from - story.range.length() / 2, story.range.to},
                      IncidentPlots::stepFor(story.range), this,
                      [this, asked = m_charts.selection](StoredHistory found) {
                          m_isRecalling = false;
                          if (asked == m_charts.selection)
                              m_charts.past = std::make_shared<const StoredHistory>(std::move(found));
                          refresh();
                      });
}

void AlertsPage::saveReport()
{
    askWhereToSave(this, "html", [this, monitor = m_monitor, id = m_shownId](const QString& path) {
        if (!monitor)
            return;
        withIncidentReport(*monitor, id, this, [this, path](const QString& html) {
            emit reported(html.isEmpty() ? "Failed: that incident is no longer on record"
                                         : saveAndTell(path, html.toUtf8()));
        });
    });
}

} // namespace qs
