#include "models/stores/counts/counted.h"

namespace qs {

namespace {

template <typename T>
void redate(Reading<T>& reading, Seconds by)
{
    if (!reading.isKnown())
        return;
    T value = reading.value();
    // An age grows, unless there is no job to have one.
    if constexpr (std::is_same_v<T, Seconds>)
        value += value > 0s ? by : 0s;
    reading = Reading<T>(value, reading.quality(), reading.readAt() + by).withMargin(reading.margin().value_or(0));
}

void carry(QueueStats& queue, Seconds by)
{
    for (const auto& row : queueFigures)
        row.withMember([&](auto figure) { redate(queue.*figure, by); });
    redate(queue.stuck, by);
    redate(queue.expiring, by);
    queue.longestOverdue += by;
    queue.firstExpiry -= by;
    if (queue.activity.isKnown()) {
        QueueActivity activity = queue.activity.value();
        if (activity.sinceLastStart)
            *activity.sinceLastStart += by;
        queue.activity = {activity, queue.activity.quality(), queue.activity.readAt() + by};
    }
}

/// Returns whether it took the other.
template <typename T>
bool keepBetter(Reading<T>& into, const Reading<T>& other)
{
    if (!other.isKnown())
        return false;
    const bool otherIsNewer = !into.isKnown() || other.readAt() >= into.readAt();
    const Reading<T>& newer = otherIsNewer ? other : into;
    const Reading<T>& older = otherIsNewer ? into : other;
    const Seconds apart = newer.readAt() - older.readAt();
    const bool together = apart < 1500ms;
    // Two rates can cover different stretches, so one read just after the other does not contradict it.
    const bool isComparable = !std::is_same_v<T, double> || apart > 5s;
    const auto disproves = [&](const Reading<T>& bound, const Reading<T>& figure) {
        return isComparable && bound.quality() == Quality::AtLeast && bound.value() > figure.value();
    };
    // A fresh estimate says more than an earlier count, and a fresh bound more than a figure from long ago.
    const bool outdated = newer.quality() == Quality::Estimate ? !together : apart > 2min;
    const bool keepOlder = older.isKnown() && ((older.quality() < newer.quality() && !outdated &&
                                                (!disproves(newer, older) || (together && older.isExact()))) ||
                                               (together && !newer.isExact() && disproves(older, newer)));
    const bool takesOther = keepOlder != otherIsNewer;
    if (takesOther)
        into = other;
    return takesOther;
}

template <typename T, typename Combine>
void addReading(Reading<T>& total, const Reading<T>& part, Combine combine)
{
    if (total.isKnown() && part.isKnown()) {
        total = Reading<T>(combine(total.value(), part.value()), std::max(total.quality(), part.quality()),
                           std::min(total.readAt(), part.readAt()))
                    .withMargin(total.margin().value_or(0) + part.margin().value_or(0));
        return;
    }
    const Reading<T>& known = total.isKnown() ? total : part;
    const Reading<T>& unknown = total.isKnown() ? part : total;
    total = known.isKnown() && known.quality() != Quality::Estimate && known.value() > T{}
                ? Reading<T>(known.value(), Quality::AtLeast, known.readAt())
                : Reading<T>(unknown);
}

} // namespace

const QueueStats& Counted::of(const QString& queue) const
{
    const auto found = queues.find(queue);
    return found == queues.end() ? others : found->second;
}

Counted Counted::carried(Instant readAt, Instant to) const
{
    Counted later = *this;
    for (auto& entry : later.queues)
        carry(entry.second, to - readAt);
    carry(later.others, to - readAt);
    return later;
}

qint64 jobsSeen(const Count& count)
{
    return count.isKnown() ? count.value() : 0;
}

void mergeFigures(QueueStats& into, const QueueStats& other)
{
    for (const auto& row : queueFigures)
        row.withMember([&](auto figure) { keepBetter(into.*figure, other.*figure); });
    if (keepBetter(into.stuck, other.stuck))
        into.longestOverdue = other.longestOverdue;
    if (keepBetter(into.expiring, other.expiring))
        into.firstExpiry = other.firstExpiry;
    if (other.activity.isKnown())
        into.activity = other.activity;
}

static void addCounted(Counted& total, const Counted& part, bool isFirst, void (*add)(QueueStats&, const QueueStats&))
{
    if (isFirst) {
        total.queues = part.queues;
        total.others = part.others;
        return;
    }
    for (const auto& entry : part.queues)
        total.queues.try_emplace(entry.first, total.others);
    for (auto& [name, queue] : total.queues)
        add(queue, part.of(name));
    add(total.others, part.others);
}

void mergeCounted(Counted& into, const Counted& other)
{
    addCounted(into, other, false, mergeFigures);
}

void addKind(Counted& total, const Counted& kind, bool isFirst)
{
    addCounted(total, kind, isFirst, addWaiting);
}

void addPart(Counted& total, const Counted& part, bool isFirst)
{
    addCounted(total, part, isFirst, [](QueueStats& sum, const QueueStats& more) {
        addWaiting(sum, more);
        for (const auto count : {&QueueStats::running, &QueueStats::failed, &QueueStats::stuck})
            addCount(sum.*count, more.*count);
        for (const auto rate : {&QueueStats::jobsIn, &QueueStats::jobsOut})
            addReading(sum.*rate, more.*rate, std::plus());
        sum.longestOverdue = std::max(sum.longestOverdue, more.longestOverdue);
    });
}

void addCount(Count& total, const Count& part)
{
    addReading(total, part, std::plus());
}

void addWaiting(QueueStats& total, const QueueStats& part)
{
    addCount(total.ready, part.ready);
    addCount(total.scheduled, part.scheduled);
    addReading(total.oldestReady, part.oldestReady, [](Seconds a, Seconds b) { return std::max(a, b); });
}

} // namespace qs
