#include "views/pages/jobdetailpane.h"

#include "models/presenters/jobexport.h"
#include "views/elidedlabel.h"
#include "views/pages/jobdetailhtml.h"
#include "views/pages/jobpayloadpane.h"

#include <QBoxLayout>
#include <QClipboard>
#include <QEvent>
#include <QGuiApplication>
#include <QPushButton>
#include <QTextEdit>

namespace qs {

static JobDetail withoutPayload(JobDetail detail)
{
    detail.job.payload = QString();
    detail.revealed.reset();
    std::erase_if(detail.facts, [](const JobFact& fact) { return fact.isPrivate; });
    return detail;
}

JobDetailPane::JobDetailPane(QWidget* buttons)
    : m_title(new ElidedLabel(TextStyle::Muted)), m_copy(new QPushButton("Copy details")), m_parts(new QSplitter),
      m_text(new QTextEdit), m_payload(new JobPayloadPane)
{
    m_text->setObjectName("Job detail");
    m_text->setAccessibleName("Job detail");
    m_text->setReadOnly(true);
    m_text->setTabChangesFocus(true);
    m_text->document()->setDocumentMargin(8);
    m_copy->setObjectName("copyJob");
    m_copy->setToolTip("Copies the job with all its attempts, without its payload");

    auto* bar = new QHBoxLayout;
    bar->setSpacing(6);
    bar->addWidget(m_title, 1);
    bar->addWidget(buttons);
    bar->addWidget(m_copy);
    m_parts->addWidget(m_text);
    m_parts->addWidget(m_payload);
    m_parts->setHandleWidth(6);
    m_parts->setSizes({5700, 4300});
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(0, 0, 0, 0);
    layout->setSpacing(4);
    layout->addLayout(bar);
    layout->addWidget(m_parts, 1);

    m_pause.setSingleShot(true);
    m_pause.setInterval(80);
    connect(&m_pause, &QTimer::timeout, this, &JobDetailPane::read);
    connect(m_payload, &JobPayloadPane::wantedChanged, this, &JobDetailPane::reload);
    connect(m_payload, &JobPayloadPane::revealedChanged, this, &JobDetailPane::showDetail);
    connect(m_copy, &QPushButton::clicked, this, [this] {
        if (m_detail)
            QGuiApplication::clipboard()->setText(jobDetailText(*m_detail));
    });
    showDetail();
}

void JobDetailPane::setSource(SourceView* source)
{
    m_source = source;
    m_payload->setWanted(false);
    display(std::nullopt, {}, {});
}

void JobDetailPane::display(const std::optional<JobRef>& job, const QString& title, const QString& sought)
{
    m_title->setFullText(title);
    m_sought = sought;
    if (std::exchange(m_job, job) == job)
        return;
    m_request.reset();
    m_detail.reset();
    m_payload->clear();
    showDetail();
    reload();
}

void JobDetailPane::read()
{
    m_request.reset();
    m_isReading = false;
    if (!m_job || !m_source)
        return;
    m_isReading = true;
    const bool withPayload = m_payload->isWanted();
    m_request =
        m_source->readJob(*m_job, withPayload, [this, withPayload](const JobDetail& detail, const QString& error) {
            m_isReading = false;
            if (!error.isEmpty()) {
                m_detail.reset();
                m_payload->clear();
                showDetail();
                m_text->setPlainText("The job could not be read: " + error);
                return;
            }
            if (withPayload && m_payload->isWanted())
                m_payload->display(detail, m_sought);
            m_detail = withoutPayload(detail);
            showDetail();
        });
}

void JobDetailPane::showDetail()
{
    m_copy->setEnabled(m_detail.has_value());
    m_text->setPlaceholderText(m_job ? "Reading…" : "A job's times, attempts and errors appear here.");
    const JobDetail* revealed = m_payload->revealed();
    m_text->setHtml(m_detail && m_source
                        ? jobDetailHtml(revealed ? withoutPayload(*revealed) : *m_detail, m_source->now())
                        : QString());
}

void JobDetailPane::changeEvent(QEvent* event)
{
    QWidget::changeEvent(event);
    // The text has the theme's colours in it.
    if (event->type() == QEvent::StyleChange && m_detail)
        showDetail();
}

} // namespace qs
