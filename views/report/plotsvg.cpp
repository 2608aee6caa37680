#include "views/report/plotsvg.h"

namespace qs {

namespace {

// In pixels: the room for the markers' letters, the area that is drawn in, and the room for the times.
constexpr int svgHead = 16;
constexpr int svgArea = 96;
constexpr int svgFoot = 20;

QString hueClass(Hue hue)
{
    static const QStringList names{"accent", "violet", "teal", "warning", "critical", "healthy", "muted"};
    return names[static_cast<int>(hue)];
}

QString asPercent(double place)
{
    return QString::number(place * 100, 'f', 2) + '%';
}

/// In a box of 1000 by 1000. Every line of a staircase is level or upright.
QString pathOf(const std::vector<QPointF>& shape)
{
    QString path;
    QPoint last;
    for (const QPointF& each : shape) {
        const QPoint point(qRound(each.x() * 1000), qRound(1000 - each.y() * 1000));
        if (path.isEmpty())
            path = say("M%1 %2", point.x(), point.y());
        else if (point != last)
            path += point.y() == last.y() ? say("H%1", point.x()) : say("V%1", point.y());
        last = point;
    }
    // A reading that stands alone still shows.
    return shape.back().x() - shape.front().x() < 0.002 && shape.size() == 2 ? path + "h2" : path;
}

QString layersSvg(const Plot& plot)
{
    QString svg;
    for (auto layer = plot.layers.rbegin(); layer != plot.layers.rend(); ++layer) {
        QString line;
        QString area;
        for (const auto& shape : layer->shapes) {
            line += pathOf(shape);
            area += pathOf(shape) + (plot.isStacked ? "Z" : say("V1000H%1Z", qRound(shape.front().x() * 1000)));
        }
        if (plot.isStacked || &*layer == &plot.layers.front())
            svg += say("<path class='%1 %2' d='%3'/>", plot.isStacked ? "band" : "wash", hueClass(layer->hue), area);
        if (!plot.isStacked)
            svg += say("<path class='line %1' d='%2'/>", hueClass(layer->hue), line);
    }
    return say("<svg y='%1' width='100%' height='%2' viewBox='0 0 1000 1000' preserveAspectRatio='none'>%3</svg>",
               svgHead, svgArea, svg);
}

QString plotSvg(const IncidentPlots& charts, const Plot& plot)
{
    const auto span = [](const char* kind, double from, double to) {
        return to <= from ? QString()
                          : say("<rect class='%1' x='%2' y='%3' width='%4' height='%5'/>", kind, asPercent(from),
                                svgHead, asPercent(to - from), svgArea);
    };
    QString svg = span("seen", charts.seen.first, charts.seen.second) + span("invented", 0, charts.madeUpUntil);
    QString figures;
    for (const double share : {0.0, 0.5, 1.0}) {
        const int y = svgHead + qRound(svgArea * (1 - share));
        svg += say("<line class='grid' x2='100%' y1='%1' y2='%1'/>", y);
        figures += say("<text class='figure' x='-6' y='%1'>%2</text>", y + 4,
                       share == 0 ? QString("0") : formatMeasured(plot.top * share, plot.unit));
    }
    svg += layersSvg(plot) + figures;
    for (const auto& [place, letter] : charts.marks)
        svg += say("<line class='mark' x1='%1' x2='%1' y1='%2' y2='%3'/><text class='letter' x='%1' y='11'>%4</text>",
                   asPercent(place), svgHead - 2, svgHead + svgArea, letter);
    for (const auto& [place, text] : charts.times)
        svg += say("<text x='%1' y='%2'>%3</text>", asPercent(place), svgHead + svgArea + 15, text.toHtmlEscaped());
    return say(R"(<svg class='plot' role='img' aria-label="%1" width='100%' height='%2'>%3</svg>)",
               plot.describe().toHtmlEscaped(), svgHead + svgArea + svgFoot, svg);
}

} // namespace

QString plotsHtml(const IncidentPlots& charts)
{
    QString html;
    for (const Plot& plot : charts.plots) {
        QString legend;
        for (const PlotLayer& layer : plot.layers) {
            legend += say("<li><i class='%1'></i><span>%2</span> <b>%3</b></li>", hueClass(layer.hue),
                          layer.label.toHtmlEscaped(), layer.figure.toHtmlEscaped());
        }
        html += say("<figure><figcaption><h3>%1</h3><ul class='legend%2'>%3</ul></figcaption><div>%4</div></figure>",
                    plot.title.toHtmlEscaped(), plot.isStacked ? " stacked" : "", legend, plotSvg(charts, plot));
    }
    return html;
}

QString barsHtml(const std::vector<FindingBar>& bars)
{
    QString html;
    for (const FindingBar& bar : bars)
        html += say(
            "<span>%1</span><svg aria-hidden='true' width='100%' height='10'><rect class='track' rx='3' width='100%' "
            "height='10'/><rect class='%2' rx='3' width='%3' height='10'/></svg><b>%4</b>",
            bar.label, bar.isUsual ? "muted" : "warning", asPercent(bar.length > 0 ? std::max(bar.length, 0.012) : 0),
            bar.figure.toHtmlEscaped());
    return html.isEmpty() ? html : "<div class='bars'>" + html + "</div>";
}

} // namespace qs
