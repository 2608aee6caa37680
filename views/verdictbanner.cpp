#include "views/verdictbanner.h"

#include <QBoxLayout>
#include <QMouseEvent>
#include <QPainter>
#include <QPushButton>

namespace qs {

VerdictBanner::VerdictBanner()
    : m_headline(new ElidedLabel(TextStyle::Heading, 2)), m_detail(new ElidedLabel(TextStyle::Muted, 2)),
      m_checks(new QPushButton), m_showJobs(new QPushButton("Show jobs"))
{
    m_headline->setObjectName("verdict");
    m_detail->setObjectName("verdictDetail");
    m_detail->setTextInteractionFlags(Qt::TextSelectableByMouse);

    auto* text = new QVBoxLayout;
    text->setSpacing(2);
    text->addStretch();
    text->addWidget(m_headline);
    text->addWidget(m_detail);
    text->addStretch();
    // One height, so that nothing below it moves.
    m_headline->ensurePolished();
    setFixedHeight(m_headline->fontMetrics().height() * 2 + m_detail->fontMetrics().height() + 16);
    auto* layout = new QHBoxLayout(this);
    layout->setContentsMargins(50, 2, 12, 2);
    layout->addLayout(text, 1);
    layout->addWidget(m_showIncident);
    m_showIncident->setObjectName("showVerdictIncident");
    m_showIncident->hide();
    connect(m_showIncident, &QPushButton::clicked, this, &VerdictBanner::incidentWanted);
    layout->addWidget(m_showCharts);
    m_showCharts->setObjectName("showVerdictCharts");
    m_showCharts->hide();
    connect(m_showCharts, &QPushButton::clicked, this, &VerdictBanner::chartsWanted);
    layout->addWidget(m_showJobs);
    layout->addWidget(m_actions);
    layout->addWidget(m_checks);
    m_checks->setObjectName("showChecks");
    m_checks->hide();
    connect(m_checks, &QPushButton::clicked, this, &VerdictBanner::checksWanted);
    m_showJobs->setObjectName("showVerdictJobs");
    m_showJobs->hide();
    connect(m_showJobs, &QPushButton::clicked, this, [this] { emit jobsWanted(JobFilter(m_jobs)); });
}

void VerdictBanner::setJobs(const std::optional<JobFilter>& jobs)
{
    m_jobs = jobs.value_or(JobFilter());
    m_showJobs->setVisible(jobs.has_value());
}

void VerdictBanner::setVerdict(const Verdict& verdict)
{
    m_health = verdict.health;
    m_headline->setFullText(verdict.headline);
    m_detail->setFullText(verdict.detail);
    m_detail->setVisible(!verdict.detail.isEmpty());
    m_actions->offer(verdict.action.isEmpty() ? QStringList() : QStringList{verdict.action});
    m_showIncident->setVisible(!verdict.alertId.isEmpty());
    setCursor(verdict.alertId.isEmpty() ? Qt::ArrowCursor : Qt::PointingHandCursor);
    const auto inState = [&](CheckResult::State state) {
        return std::count_if(verdict.checks.begin(), verdict.checks.end(),
                             [&](const CheckResult& check) { return check.state == state; });
    };
    const auto unknown = inState(CheckResult::Unknown);
    m_checks->setText(formatCount(inState(CheckResult::Passed), "check") + " passed" +
                      (unknown > 0 ? say(", %1 unknown", unknown) : ""));
    m_checks->setVisible(verdict.health <= Health::Info && !verdict.checks.empty());
    shareLines();
    update();
}

void VerdictBanner::shareLines()
{
    layout()->activate();
    m_detail->setMostLines(m_headline->text().contains('\n') ? 1 : 2);
}

void VerdictBanner::mouseReleaseEvent(QMouseEvent* event)
{
    if (event->button() == Qt::LeftButton && m_showIncident->isVisible())
        emit incidentWanted();
}

void VerdictBanner::resizeEvent(QResizeEvent*)
{
    shareLines();
}

void VerdictBanner::paintEvent(QPaintEvent*)
{
    const Theme& theme = Theme::current();
    QPainter painter(this);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(theme.tinted(theme.colorOf(m_health), 0.45F));
    painter.setBrush(theme.tinted(theme.colorOf(m_health), 0.1F));
    painter.drawRoundedRect(QRectF(rect()).adjusted(0.5, 0.5, -0.5, -0.5), 7, 7);
    paintHealth(painter, QRectF(14, (height() - 24) / 2.0, 24, 24), m_health);
}

} // namespace qs
