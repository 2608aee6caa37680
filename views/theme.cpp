#include "views/theme.h"

#include "models/files/files.h"

#include <QApplication>
#include <QFontDatabase>
#include <QPainter>
#include <QPainterPath>

namespace qs {

namespace {

const Theme& themeOf(ThemeKind kind)
{
    static const Theme light{0xf3f5f8, 0xffffff, 0xd8dde5, 0x1b2330, 0x5f6b7c, 0x2563eb,
                             0x15803d, 0xb86200, 0xd12727, 0x7c3aed, 0x0e8792};
    static const Theme dark{0x11151c, 0x1a202a, 0x2e3746, 0xe4e9f1, 0x94a0b3, 0x5b9bff,
                            0x3fc577, 0xf2a93b, 0xff6b6b, 0xb18cff, 0x35c6cf};
    return kind == ThemeKind::Dark ? dark : light;
}

QPalette paletteOf(const Theme& theme)
{
    QPalette palette(theme.surface, theme.window);
    for (const auto role : {QPalette::WindowText, QPalette::Text, QPalette::ButtonText, QPalette::ToolTipText,
                            QPalette::HighlightedText}) {
        palette.setColor(role, theme.text);
        palette.setColor(QPalette::Disabled, role, theme.muted);
    }
    palette.setColor(QPalette::Base, theme.surface);
    palette.setColor(QPalette::ToolTipBase, theme.surface);
    palette.setColor(QPalette::AlternateBase, theme.window);
    palette.setColor(QPalette::PlaceholderText, theme.muted);
    palette.setColor(QPalette::Highlight, theme.tinted(theme.accent, 0.2F));
    palette.setColor(QPalette::Link, theme.accent);
    return palette;
}

template <typename Paint>
QIcon paintedIcon(Paint paint)
{
    QPixmap pixmap(128, 128);
    pixmap.fill(Qt::transparent);
    QPainter painter(&pixmap);
    painter.setRenderHint(QPainter::Antialiasing);
    paint(painter, QRectF(pixmap.rect()));
    painter.end();
    return pixmap;
}

} // namespace

ThemeKind currentThemeKind()
{
    return QApplication::palette().window().color().lightness() < 128 ? ThemeKind::Dark : ThemeKind::Light;
}

const Theme& Theme::current()
{
    return themeOf(currentThemeKind());
}

QColor Theme::colorOf(Health health) const
{
    const QColor colors[]{healthy, accent, muted, warning, critical};
    return colors[static_cast<int>(health)];
}

QColor Theme::tinted(const QColor& color, float share) const
{
    const auto mix = [&](float base, float tint) { return base + (tint - base) * share; };
    return QColor::fromRgbF(mix(surface.redF(), color.redF()), mix(surface.greenF(), color.greenF()),
                            mix(surface.blueF(), color.blueF()));
}

void applyTheme(ThemeKind kind)
{
    const Theme& theme = themeOf(kind);
    if (qApp->styleSheet().isEmpty()) {
        QApplication::setStyle("Fusion");
        if (QFontDatabase::hasFamily("Inter"))
            QApplication::setFont(QFont("Inter", 10));
    }
    QApplication::setPalette(paletteOf(theme));

    qApp->setStyleSheet(themedResource("theme.qss"));
}

QString themedResource(const QString& file)
{
    const Theme& theme = Theme::current();
    QString style = fileText(":/resources/" + file);
    const std::pair<const char*, QColor> colors[]{
        {"@window", theme.window},   {"@surface", theme.surface},   {"@border", theme.border},
        {"@text", theme.text},       {"@muted", theme.muted},       {"@accent", theme.accent},
        {"@warning", theme.warning}, {"@critical", theme.critical}, {"@selected", theme.tinted(theme.accent, 0.2F)}};
    for (const auto& [name, color] : colors)
        style.replace(name, color.name());
    return style;
}

void paintHealth(QPainter& painter, const QRectF& box, Health health)
{
    const Theme& theme = Theme::current();
    painter.save();
    painter.setRenderHint(QPainter::Antialiasing);
    painter.translate(box.topLeft());
    painter.scale(box.width() / 16, box.height() / 16);
    painter.setPen(Qt::NoPen);
    painter.setBrush(theme.colorOf(health));
    if (health == Health::Warning)
        painter.drawPolygon(QPolygonF({{8, 0.5}, {16, 15}, {0, 15}}));
    else if (health == Health::Critical)
        painter.drawRoundedRect(QRectF(1, 1, 14, 14), 2.5, 2.5);
    else
        painter.drawEllipse(QRectF(0.5, 0.5, 15, 15));

    QPainterPath mark;
    const auto stroke = [&](const QList<QPointF>& points) { mark.addPolygon(QPolygonF(points)); };
    switch (health) {
    case Health::Healthy:
        stroke({{4.8, 8.3}, {7, 10.5}, {11.2, 5.8}});
        break;
    case Health::Info:
        stroke({{8, 7.5}, {8, 11.5}});
        stroke({{8, 4.5}, {8, 4.6}});
        break;
    case Health::Unknown:
        stroke({{5.8, 5.8}, {6.8, 4.3}, {9.2, 4.3}, {10.2, 6}, {8, 8.2}, {8, 9}});
        stroke({{8, 11.8}, {8, 11.9}});
        break;
    case Health::Warning:
        stroke({{8, 6}, {8, 9.6}});
        stroke({{8, 12.4}, {8, 12.5}});
        break;
    case Health::Critical:
        stroke({{5.3, 5.3}, {10.7, 10.7}});
        stroke({{10.7, 5.3}, {5.3, 10.7}});
        break;
    }
    painter.strokePath(mark, QPen(theme.surface, 1.8, Qt::SolidLine, Qt::RoundCap, Qt::RoundJoin));
    painter.restore();
}

QIcon healthIcon(Health health)
{
    static std::map<std::pair<ThemeKind, Health>, QIcon> icons;
    QIcon& icon = icons[{currentThemeKind(), health}];
    if (icon.isNull())
        icon = paintedIcon([&](QPainter& painter, const QRectF& box) { paintHealth(painter, box, health); });
    return icon;
}

QIcon applicationIcon()
{
    return paintedIcon([](QPainter& painter, const QRectF& box) {
        painter.setPen(Qt::NoPen);
        painter.setBrush(themeOf(ThemeKind::Light).accent);
        painter.drawRoundedRect(box.adjusted(4, 4, -4, -4), 28, 28);
        painter.setPen(QPen(Qt::white, 10, Qt::SolidLine, Qt::RoundCap, Qt::RoundJoin));
        painter.drawPolyline(QPolygonF({{24, 88}, {44, 84}, {66, 36}, {80, 88}, {104, 88}}));
    });
}

void styleLabel(QLabel& label, TextStyle style)
{
    static const QStringList styleNames{"body", "muted", "heading", "title", "problem"};
    label.setTextFormat(Qt::PlainText);
    label.setProperty("textStyle", styleNames[static_cast<int>(style)]);
}

QLabel* plainLabel(const QString& text, TextStyle style)
{
    auto* label = new QLabel;
    styleLabel(*label, style);
    label->setText(text);
    return label;
}

} // namespace qs
