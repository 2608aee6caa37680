#include "models/history/pointcodec.h"

#include "models/history/historyfile.h"

#include <QDataStream>
#include <QIODevice>
#include <QtNumeric>

namespace qs {

namespace {

/// Field by field, since like values in a row compress well.
void writePoints(QDataStream& out, const std::vector<Point>& points)
{
    out.setFloatingPointPrecision(QDataStream::SinglePrecision);
    out << static_cast<quint32>(points.size());
    qint64 before = 0;
    for (const Point& point : points) {
        const qint64 at = toMilliseconds(point.at.time_since_epoch()).count();
        out << at - std::exchange(before, at);
    }
    for (const Point& point : points)
        out << point.low << point.high;
    for (const Point& point : points)
        out << static_cast<quint8>(point.quality);
}

std::vector<Point> readPoints(QDataStream& in)
{
    constexpr qint64 pointBytes = 17;
    in.setFloatingPointPrecision(QDataStream::SinglePrecision);
    quint32 count = 0;
    in >> count;
    if (in.status() != QDataStream::Ok || count * pointBytes > in.device()->bytesAvailable())
        throw DamagedHistory("some of its points cannot be read");
    std::vector<Point> points(count);
    qint64 at = 0;
    for (Point& point : points) {
        qint64 step = 0;
        in >> step;
        if (qAddOverflow(at, step, &at))
            throw DamagedHistory("the time of a point is out of range");
        point.at = Instant(std::chrono::milliseconds(at));
    }
    for (Point& point : points)
        in >> point.low >> point.high;
    for (Point& point : points) {
        quint8 quality = 0;
        in >> quality;
        if (quality > static_cast<quint8>(Quality::NotApplicable))
            throw DamagedHistory("the quality of a point is not known");
        point.quality = static_cast<Quality>(quality);
    }
    return points;
}

} // namespace

QByteArray packPoints(const std::vector<Point>& points)
{
    QByteArray bytes;
    QDataStream out(&bytes, QIODevice::WriteOnly);
    writePoints(out, points);
    return qCompress(bytes, 3);
}

std::vector<Point> unpackPoints(const QByteArray& bytes)
{
    QDataStream in(qUncompress(bytes));
    return readPoints(in);
}

QByteArray packPoll(const std::vector<std::pair<SeriesId, Point>>& points)
{
    QByteArray bytes;
    QDataStream out(&bytes, QIODevice::WriteOnly);
    std::vector<Point> plain;
    std::transform(points.begin(), points.end(), std::back_inserter(plain), [](auto& each) { return each.second; });
    writePoints(out, plain);
    for (const auto& each : points)
        out << each.first;
    return qCompress(bytes, 1);
}

void unpackPoll(const QByteArray& bytes, PointsBySeries& into)
{
    QDataStream in(qUncompress(bytes));
    for (const Point& point : readPoints(in)) {
        SeriesId id = 0;
        in >> id;
        if (in.status() != QDataStream::Ok)
            throw DamagedHistory("a poll is cut short");
        into[id].push_back(point);
    }
}

} // namespace qs
