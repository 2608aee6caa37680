#include "views/incident/incidentview.h"

#include "views/elidedlabel.h"
#include "views/incident/cards.h"
#include "views/incident/chainview.h"
#include "views/incident/plotsview.h"
#include "views/incident/storyhtml.h"

#include <QBoxLayout>
#include <QLabel>
#include <QScrollArea>
#include <QScrollBar>

namespace qs {

IncidentView::IncidentView()
    : m_icon(plainLabel()), m_state(plainLabel()), m_when(new ElidedLabel(TextStyle::Muted)),
      m_headline(new ElidedLabel(TextStyle::Body, 2)), m_staleness(wrappingLabel(TextStyle::Problem)),
      m_scroll(new QScrollArea), m_fix(new IncidentCard), m_nextStep(wrappingLabel()), m_why(new IncidentCard("Why")),
      m_chain(new ChainView), m_overTime(new IncidentCard("Over time")), m_plots(new PlotsView), m_key(wrappingLabel()),
      m_caption(wrappingLabel(TextStyle::Muted)), m_timeline(new IncidentCard("Timeline")),
      m_events(new GrowingText("Incident timeline")), m_done(new IncidentCard("What was done")),
      m_actions(new GrowingText("Incident actions")), m_evidence(new IncidentCard("Evidence")),
      m_facts(new GrowingText("Alert detail"))
{
    m_scroll->setObjectName("incidentBody");
    m_scroll->setAccessibleName("The incident");
    m_scroll->setFrameShape(QFrame::NoFrame);
    m_scroll->setWidgetResizable(true);
    m_scroll->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    m_scroll->setVerticalScrollBarPolicy(Qt::ScrollBarAlwaysOn);
    m_scroll->setWidget(buildBody());
    m_headline->setObjectName("incidentHeadline");
    m_headline->setFont(scaledFont(font(), 1.55, QFont::DemiBold));
    m_staleness->setObjectName("incidentStaleness");

    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(0, 0, 0, 0);
    layout->setSpacing(4);
    layout->addLayout(buildHeader());
    layout->addWidget(m_headline);
    layout->addWidget(m_staleness);
    layout->addSpacing(4);
    layout->addWidget(m_scroll, 1);
}

QLayout* IncidentView::buildHeader()
{
    m_state->setObjectName("incidentState");
    m_state->setFont(scaledFont(font(), 1, QFont::DemiBold));
    m_buttons = new QHBoxLayout;
    m_buttons->setContentsMargins(0, 0, 10, 0);
    m_buttons->setSpacing(6);
    m_buttons->addWidget(m_icon);
    m_buttons->addWidget(m_state);
    m_buttons->addWidget(m_when, 1);
    return m_buttons;
}

QLayout* IncidentView::buildTiles()
{
    auto* row = new QHBoxLayout;
    for (int i = 0; i < 4; ++i) {
        const Tile& tile =
            m_tiles.emplace_back(Tile{new IncidentCard, wrappingLabel(), wrappingLabel(TextStyle::Muted)});
        tile.value->setFont(scaledFont(font(), 1.8, QFont::DemiBold));
        tile.card->body()->setContentsMargins(14, 6, 8, 8);
        tile.card->body()->setSpacing(0);
        tile.card->body()->addWidget(tile.value);
        tile.card->body()->addWidget(tile.label);
        row->addWidget(tile.card, 1);
    }
    return row;
}

QWidget* IncidentView::buildBody()
{
    m_nextStep->setObjectName("nextStep");
    m_fixButtons = new QHBoxLayout;
    m_fixButtons->addStretch();
    m_fix->body()->addWidget(m_nextStep);
    m_fix->body()->addLayout(m_fixButtons);
    m_why->body()->addWidget(m_chain);
    for (QLabel* small : {m_key, m_caption})
        small->setFont(scaledFont(font(), 0.9));
    for (QWidget* part : std::initializer_list<QWidget*>{m_key, m_plots, m_caption})
        m_overTime->body()->addWidget(part);
    m_timeline->body()->addWidget(m_events);
    m_done->body()->addWidget(m_actions);
    m_evidence->body()->addWidget(m_facts);

    m_columns = new QHBoxLayout;
    for (const auto& cards : {std::vector{m_fix, m_why, m_timeline, m_done}, std::vector{m_overTime, m_evidence}}) {
        auto* column = new QVBoxLayout;
        for (IncidentCard* card : cards)
            column->addWidget(card);
        column->addStretch(1);
        m_columns->addLayout(column, 1);
    }
    auto* body = new QWidget;
    auto* layout = new QVBoxLayout(body);
    layout->setContentsMargins(0, 0, 0, 8);
    layout->setSpacing(8);
    layout->addLayout(buildTiles());
    layout->addLayout(m_columns, 1);
    return body;
}

void IncidentView::addButton(Spot spot, QWidget* button)
{
    if (spot == Header)
        m_buttons->addWidget(button);
    else if (spot == Fix)
        m_fixButtons->insertWidget(m_fixButtons->count() - 1, button);
    else
        (spot == Charts ? m_overTime : spot == Timeline ? m_timeline : m_evidence)->addToHeading(button);
}

void IncidentView::resizeEvent(QResizeEvent*)
{
    m_columns->setDirection(width() < 700 ? QBoxLayout::TopToBottom : QBoxLayout::LeftToRight);
    m_plots->setAreaHeight(std::clamp(height() / 8, 80, 130));
}

void IncidentView::showTiles(const IncidentStory& story)
{
    for (size_t i = 0; i < m_tiles.size(); ++i) {
        m_tiles[i].card->setVisible(i < story.figures.size());
        if (i < story.figures.size()) {
            m_tiles[i].value->setText(story.figures[i].value);
            m_tiles[i].value->setEnabled(story.staleness.isEmpty());
            m_tiles[i].label->setText(story.figures[i].label);
        }
    }
}

void IncidentView::display(const IncidentStory& story, IncidentPlots charts)
{
    if (std::exchange(m_shownId, story.id) != story.id)
        m_scroll->verticalScrollBar()->setValue(0);
    m_icon->setPixmap(healthIcon(story.badge).pixmap(16));
    m_state->setText(story.state);
    m_when->setFullText(story.when);
    m_headline->setFullText(oneLine(story.headline));
    m_headline->setEnabled(story.staleness.isEmpty());
    showText(*m_staleness, story.staleness);
    showTiles(story);

    m_fix->setHeading(story.isOpen ? "What to do" : "The advice was");
    m_fix->setStressed(story.isOpen);
    showText(*m_nextStep, story.nextStep);
    m_chain->display(story.chain);
    m_why->setVisible(!story.chain.cause.isEmpty() || !story.chain.links.empty());

    QStringList key;
    for (const IncidentEvent& event : story.timeline) {
        if (!event.letter.isEmpty() && event.at >= charts.range.from && key.size() < 4)
            key << say("%1: %2", event.letter, oneLine(event.detail).left(80));
    }
    showText(*m_key, key.join("  ·  "));
    m_caption->setText(charts.plots.empty() ? "No figures are on record for this time." : charts.caption());
    m_plots->display(std::move(charts), !story.staleness.isEmpty());

    m_events->display(timelineRichText(story));
    m_done->setVisible(!story.actions.empty() || !story.outcome.isEmpty());
    m_actions->display(actionsRichText(story));
    m_facts->display(evidenceRichText(story));
}

} // namespace qs
