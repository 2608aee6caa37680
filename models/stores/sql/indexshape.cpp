#include "models/stores/sql/indexshape.h"

#include "models/figures/format.h"

#include <QRegularExpression>

namespace qs {

namespace {

/// Two spellings of a column or expression come to the same text.
QString canonical(const QString& sql)
{
    static const QRegularExpression noise(R"(::[a-z ]+|[\s"()])");
    return sql.toLower().remove(noise);
}

QStringList splitAtTopLevelCommas(const QString& list)
{
    QStringList items{QString()};
    int depth = 0;
    for (const QChar c : list) {
        depth += c == '(' ? 1 : c == ')' ? -1 : 0;
        if (c == ',' && depth == 0)
            items << QString();
        else
            items.last() += c;
    }
    return items;
}

bool sameOrder(const IndexKey& a, const IndexKey& b, bool backwards)
{
    return canonical(a.column) == canonical(b.column) && (a.descending != b.descending) == backwards &&
           (a.nullsFirst != b.nullsFirst) == backwards;
}

} // namespace

QString IndexKey::toSql() const
{
    return column + (descending ? " DESC" : "") +
           (nullsFirst == descending ? ""
            : nullsFirst             ? " NULLS FIRST"
                                     : " NULLS LAST");
}

IndexKeys parseKeys(const QString& list)
{
    static const QRegularExpression form(R"(^(.+?)(?: (ASC|DESC))?(?: NULLS (FIRST|LAST))?$)",
                                         QRegularExpression::CaseInsensitiveOption);
    static const QRegularExpression plainColumn(R"(^(\w+|"[^"]+"|\(.*\))$)");
    IndexKeys keys;
    for (const QString& item : splitAtTopLevelCommas(list)) {
        const auto match = form.match(item.simplified());
        if (!match.hasMatch())
            continue;
        const QString column = match.captured(1);
        const bool descending = match.captured(2).toUpper() == u"DESC";
        keys.push_back({plainColumn.match(column).hasMatch() ? column : "(" + column + ")", descending,
                        match.hasCaptured(3) ? match.captured(3).toUpper() == u"FIRST" : descending});
    }
    return keys;
}

QString shapeText(const IndexKeys& keys, const QString& predicate)
{
    QStringList items;
    for (const IndexKey& key : keys)
        items << key.toSql();
    return say("(%1)%2", items.join(", "), predicate.isEmpty() ? predicate : " WHERE " + predicate);
}

std::optional<WantedIndex> WantedIndex::of(const Layout& layout)
{
    if (!layout.fetch.order)
        return std::nullopt;
    WantedIndex wanted{.order = parseKeys(layout.fetch.order.text),
                       .filters = canonical(layout.jobs.ready.text) != u"true"};
    if (layout.fetch.indexKeys) {
        wanted.keys = parseKeys(layout.fetch.indexKeys.text);
        wanted.predicate = layout.fetch.indexWhere.text;
        wanted.needsQueue = std::any_of(wanted.keys.begin(), wanted.keys.end(), [&](const IndexKey& key) {
            return canonical(key.column) == canonical(layout.jobs.queue.text);
        });
    } else {
        wanted.keys = parseKeys(layout.jobs.queue.text + ", " + layout.fetch.order.text);
        // An index's predicate cannot depend on the time.
        static const QRegularExpression timeTest(
            R"(\s+AND\s+[\w".]+\s*<=?\s*(?:now\(\)|current_timestamp)|[\w".]+\s*<=?\s*(?:now\(\)|current_timestamp)(?:\s+AND\s+)?)",
            QRegularExpression::CaseInsensitiveOption);
        if (wanted.filters)
            wanted.predicate = layout.fetch.indexWhere ? layout.fetch.indexWhere.text
                                                       : QString(layout.jobs.ready.text).remove(timeTest).trimmed();
        wanted.filters = !wanted.predicate.isEmpty();
    }

    static const QRegularExpression equality(R"((?:^|\bAND\s)\s*(?:NOT\s+)?([\w"]+)\s*(?:=|$|(?=AND\s)))",
                                             QRegularExpression::CaseInsensitiveOption);
    for (const auto& match : equality.globalMatch(layout.jobs.ready.text))
        wanted.pinned << canonical(match.captured(1));
    wanted.queueColumn = canonical(layout.jobs.queue.text);
    wanted.pinned << wanted.queueColumn;
    // A library whose own index filters nothing deletes its finished jobs, and has little to walk past.
    if (layout.fetch.indexKeys && wanted.predicate.isEmpty() && !wanted.isServedBy(wanted.keys, false))
        wanted.filters = false;
    return wanted;
}

bool WantedIndex::isServedBy(const IndexKeys& found, bool predicateSkipsFinished) const
{
    const auto first = std::find_if(found.begin(), found.end(),
                                    [&](const IndexKey& key) { return !pinned.contains(canonical(key.column)); });
    QStringList leading;
    std::transform(found.begin(), first, std::back_inserter(leading),
                   [](const IndexKey& key) { return canonical(key.column); });

    // A trailing id only breaks ties, which costs little to sort.
    const bool tieBreaker = order.size() > 1 && canonical(order.back().column) == u"id";
    const auto needed = order.end() - (tieBreaker ? 1 : 0);
    const auto follows = [&](bool backwards) {
        return std::mismatch(order.begin(), needed, first, found.end(), [&](const IndexKey& a, const IndexKey& b) {
                   return sameOrder(a, b, backwards);
               }).first == needed;
    };
    const bool hasQueue = !needsQueue || leading.contains(queueColumn);
    leading.removeAll(queueColumn);
    return (follows(false) || follows(true)) && hasQueue && (!filters || predicateSkipsFinished || !leading.isEmpty());
}

} // namespace qs
