#include "models/history/storedtimes.h"

#include <QDataStream>
#include <QIODevice>

namespace qs {

namespace {

enum TimesTier { Minutes, Hours };

double slotStart(Instant at, int tier)
{
    const double length = tier == Minutes ? 60 : 3600;
    return length * std::floor(epochSeconds(at) / length);
}

void setUp(QDataStream& stream)
{
    stream.setVersion(QDataStream::Qt_6_4);
    stream.setFloatingPointPrecision(QDataStream::SinglePrecision);
}

QByteArray packTimes(const JobTimes& times)
{
    QByteArray bytes;
    QDataStream out(&bytes, QIODevice::WriteOnly);
    setUp(out);
    out << times.ended << times.failed << times.wait.buckets << times.run.buckets;
    return bytes;
}

JobTimes unpackTimes(const QVariant& bytes)
{
    JobTimes times;
    QDataStream in(bytes.toByteArray());
    setUp(in);
    in >> times.ended >> times.failed >> times.wait.buckets >> times.run.buckets;
    if (in.status() != QDataStream::Ok)
        throw DamagedHistory("a histogram is cut short");
    return times;
}

} // namespace

void storeTimes(HistoryFile& file, const QString& source, Instant at, const TimesByKind& added)
{
    for (const auto& [key, times] : added) {
        const auto& [queue, kind] = key;
        for (const int tier : {Minutes, Hours}) {
            QVariantList slot{source, tier, slotStart(at, tier), queue.table, queue.name, queue.system, kind};
            JobTimes sum = times;
            for (const QVariantList& row : file.run("get_slot_times", slot))
                sum.merge(unpackTimes(row[0]));
            file.run("put_times", slot << packTimes(sum));
        }
    }
}

TimesByKind readTimes(HistoryFile& file, const QString& source, const QueueId& queue, TimeRange range, Instant now)
{
    const int tier = now - range.from < minuteTimesSpan ? Minutes : Hours;
    TimesByKind found;
    for (const QVariantList& row : file.run("get_times", {source, tier, slotStart(range.from, tier),
                                                          epochSeconds(range.to), queue.name, queue.table, queue.name}))
        found[{{row[0].toString(), row[1].toString(), row[2].toString()}, row[3].toString()}].merge(
            unpackTimes(row[4]));
    return found;
}

} // namespace qs
