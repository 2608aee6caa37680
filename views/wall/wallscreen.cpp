#include "views/wall/wallscreen.h"

#include "models/presenters/shortnames.h"
#include "views/charts/chartstack.h"
#include "views/sparkline.h"
#include "views/theme.h"

#include <QKeyEvent>
#include <QPainter>
#include <QResizeEvent>
#include <QTimer>
#include <QTransform>

namespace qs {

namespace {

constexpr double wallGap = 16;
constexpr QSizeF smallestTile(350, 192);

void setWallFont(QPainter& painter, double pixels, QFont::Weight weight, const QColor& color)
{
    QFont font = painter.font();
    font.setPixelSize(static_cast<int>(pixels));
    font.setWeight(weight);
    painter.setFont(font);
    painter.setPen(color);
}

void writeElided(QPainter& painter, const QRectF& box, const QString& text, Qt::Alignment side = Qt::AlignLeft)
{
    painter.drawText(box, static_cast<int>((side | Qt::AlignVCenter).toInt()) | Qt::TextSingleLine,
                     painter.fontMetrics().elidedText(text, Qt::ElideRight, static_cast<int>(box.width())));
}

void paintWallPanel(QPainter& painter, const QRectF& box, Health health)
{
    const Theme& theme = Theme::current();
    const bool loud = health >= Health::Warning;
    painter.setPen(QPen(loud ? theme.colorOf(health) : theme.border, loud ? 4 : 2));
    painter.setBrush(theme.tinted(theme.colorOf(health), loud || health == Health::Unknown ? 0.2F : 0.05F));
    painter.drawRoundedRect(box, 14, 14);
}

void paintTile(QPainter& painter, const QRectF& place, const WallBoard::Tile& tile, const QStringList& titles)
{
    const Theme& theme = Theme::current();
    const QColor ink = tile.health == Health::Unknown || tile.isStale ? theme.muted : theme.text;
    paintWallPanel(painter, place, tile.health);

    // A larger tile has larger writing.
    const double zoom = std::min({place.width() / smallestTile.width(), place.height() / smallestTile.height(), 2.4});
    painter.save();
    painter.translate(place.topLeft());
    painter.scale(zoom, zoom);
    const QRectF box(16, 10, place.width() / zoom - 32, place.height() / zoom - 20);
    const auto row = [&](double top, double height) {
        return QRectF(box.left(), box.top() + top, box.width(), height);
    };

    paintHealth(painter, QRectF(box.left(), box.top() + 6, 32, 32), tile.health);
    for (const int size : {34, 30, 26}) {
        setWallFont(painter, size, QFont::DemiBold, ink);
        if (painter.fontMetrics().horizontalAdvance(tile.title) + 44 < box.width())
            break;
    }
    const QRectF heading = row(0, 44).adjusted(42, 0, 0, 0);
    const auto elide = [&](const QString& title) {
        return painter.fontMetrics().elidedText(title, Qt::ElideMiddle, static_cast<int>(heading.width()));
    };
    writeElided(painter, heading, elideApart(QStringList(tile.title) + titles, elide).front());

    for (const int size : {52, 46, 40, 34}) {
        setWallFont(painter, size, QFont::Bold, ink);
        if (painter.fontMetrics().horizontalAdvance(tile.depth + tile.age) + 20 < box.width())
            break;
    }
    writeElided(painter, row(44, 62), tile.depth);
    writeElided(painter, row(44, 62), tile.age, Qt::AlignRight);
    setWallFont(painter, 22, QFont::Normal, theme.muted);
    writeElided(painter, row(102, 28), tile.depthLabel);
    writeElided(painter, row(102, 28), "oldest", Qt::AlignRight);

    const bool hasLine = tile.selection.stats() != nullptr;
    const bool tall = box.height() > 230;
    const QRectF last = row(box.height() - 32, 32);
    writeElided(painter, hasLine && !tall ? last.adjusted(0, 0, -last.width() * 0.45, 0) : last, tile.subtitle);
    if (hasLine) {
        paintSparkline(painter, tall ? row(142, box.height() - 186) : last.adjusted(last.width() * 0.58, 0, 0, -3),
                       tile.selection,
                       QPen(tile.health >= Health::Warning ? theme.colorOf(tile.health) : theme.accent, 3));
    }
    painter.restore();
}

} // namespace

WallScreen::WallScreen(const Fleet& fleet) : m_fleet(fleet), m_board(fleet), m_charts(new ChartStack(Audience::Room))
{
    setWindowTitle("Queuescope wall");
    setWindowIcon(applicationIcon());
    setCursor(Qt::BlankCursor);
    m_charts->setParent(this);
    m_charts->setAttribute(Qt::WA_TransparentForMouseEvents);
    m_charts->setFocusPolicy(Qt::NoFocus);

    // By the clock and not by the polls, so that it goes grey when they stop.
    auto* second = new QTimer(this);
    connect(second, &QTimer::timeout, this, &WallScreen::refresh);
    second->start(1s);
    auto* rotation = new QTimer(this);
    connect(rotation, &QTimer::timeout, this, &WallScreen::turnPage);
    rotation->start(8s);
}

void WallScreen::turnPage()
{
    m_page = (m_page + 1) % m_board.pageCount(m_columns * m_rows);
    update();
}

void WallScreen::refresh()
{
    m_board = WallBoard(m_fleet);
    setAccessibleName(m_board.verdict.headline);
    layOut();
    m_charts->setEnabled(!m_board.isDark);
    if (!m_board.tiles.empty())
        m_charts->display(m_board.tiles.front().selection);
    update();
}

void WallScreen::layOut()
{
    m_scale = std::min(width(), height()) / 1080.0;
    const QRectF canvas = QRectF(0, 0, width() / m_scale, height() / m_scale).adjusted(wallGap, wallGap, -wallGap, -6);
    const bool portrait = height() > width();
    m_banner = {canvas.topLeft(), QSizeF(canvas.width(), portrait ? 290 : 180)};
    m_footer = {canvas.left(), canvas.bottom() - 42, canvas.width(), 42};
    const QRectF body = canvas.adjusted(0, m_banner.height() + wallGap, 0, -46);

    const int count = std::max(1, static_cast<int>(m_board.tiles.size()));
    const double share = count > 4 ? 0.6 : 0.36;
    m_grid = {body.topLeft(),
              portrait ? QSizeF(body.width(), body.height() * share) : QSizeF(body.width() * share, body.height())};
    const QRectF charts =
        portrait ? body.adjusted(0, m_grid.height() + 6, 0, 0) : body.adjusted(m_grid.width() + wallGap, 0, 0, 0);
    m_chartTitle = {charts.topLeft(), QSizeF(charts.width(), 48)};
    m_charts->setGeometry(QTransform::fromScale(m_scale, m_scale).mapRect(charts.adjusted(0, 52, 0, 0)).toRect());
    QFont large = font();
    large.setPointSizeF(26 * m_scale * 72 / logicalDpiY());
    m_charts->setFont(large);

    // The grid whose tiles are largest, of those that hold them all; failing that, the fullest that stays legible.
    const int mostColumns = std::max(1, qRound(m_grid.width() / (smallestTile.width() + wallGap) - 0.3));
    const int mostRows = std::max(1, qRound(m_grid.height() / (smallestTile.height() + wallGap) - 0.3));
    m_columns = mostColumns;
    m_rows = mostRows;
    double best = 0;
    for (int columns = 1; columns <= mostColumns; ++columns) {
        const int rows = (count + columns - 1) / columns;
        const double zoom =
            std::min(m_grid.width() / columns / smallestTile.width(), m_grid.height() / rows / smallestTile.height());
        if (rows <= mostRows && zoom > best)
            std::tie(best, m_columns, m_rows) = std::tuple(zoom, columns, rows);
    }
}

void WallScreen::paintBanner(QPainter& painter) const
{
    const Theme& theme = Theme::current();
    const Verdict& verdict = m_board.verdict;
    paintWallPanel(painter, m_banner, verdict.health);
    paintHealth(painter, QRectF(m_banner.left() + 28, m_banner.center().y() - 44, 88, 88), verdict.health);

    QRectF box = m_banner.adjusted(144, 8, -24, -10);
    if (!verdict.detail.isEmpty()) {
        setWallFont(painter, 32, QFont::Normal, theme.text);
        writeElided(painter, box.adjusted(0, box.height() - 44, 0, 0), oneLine(verdict.detail));
        box.adjust(0, 0, 0, -44);
    }
    const int flags = Qt::AlignVCenter | Qt::TextWordWrap;
    QString headline = oneLine(verdict.headline).left(400);
    const auto fits = [&] { return painter.boundingRect(box, flags, headline).height() <= box.height(); };
    for (const int size : {72, 60, 48, 42}) {
        setWallFont(painter, size, QFont::Bold, theme.text);
        if (fits())
            break;
    }
    while (!fits())
        headline = headline.chopped(5) + "…";
    painter.drawText(box, flags, headline);
}

void WallScreen::paintEvent(QPaintEvent*)
{
    const Theme& theme = Theme::current();
    QPainter painter(this);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.fillRect(rect(), theme.window);
    painter.scale(m_scale, m_scale);
    paintBanner(painter);

    const QSizeF step((m_grid.width() + wallGap) / m_columns, (m_grid.height() + wallGap) / m_rows);
    QStringList titles;
    for (const WallBoard::Tile* tile : visibleTiles())
        titles << tile->title;
    int place = 0;
    for (const WallBoard::Tile* tile : visibleTiles()) {
        const auto [row, column] = std::div(place++, m_columns);
        paintTile(
            painter,
            {m_grid.topLeft() + QPointF(column * step.width(), row * step.height()), step - QSizeF(wallGap, wallGap)},
            *tile, titles);
    }

    setWallFont(painter, 34, QFont::DemiBold, m_board.isDark ? theme.muted : theme.text);
    if (!m_board.tiles.empty())
        writeElided(painter, m_chartTitle, m_board.tiles.front().title);
    setWallFont(painter, 28, QFont::Normal, theme.muted);
    const int pages = m_board.pageCount(m_columns * m_rows);
    writeElided(painter, m_footer.adjusted(0, 0, -360, 0), m_board.tally);
    writeElided(painter, m_footer,
                (pages > 1 ? say("page %1 of %2   ", m_page % pages + 1, pages) : "") + formatClock(clockNow()),
                Qt::AlignRight);
}

void WallScreen::resizeEvent(QResizeEvent*)
{
    refresh();
}

void WallScreen::keyPressEvent(QKeyEvent* event)
{
    if (event->key() == Qt::Key_Escape || event->key() == Qt::Key_Q)
        close();
}

} // namespace qs
