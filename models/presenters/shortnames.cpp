#include "models/presenters/shortnames.h"

#include <QHash>

namespace qs {

/// Where they begin to differ, or a little earlier if a word begins there; 0 if they are the same.
static qsizetype partingPlace(const QStringList& names)
{
    const auto [least, most] = std::ranges::minmax(names);
    if (least == most)
        return 0;
    const qsizetype shared = std::ranges::mismatch(least, most).in1 - least.begin();
    for (qsizetype start = shared; start > std::max<qsizetype>(shared - 4, 0); --start) {
        if (!least[start - 1].isLetterOrNumber() && !least[start - 1].isSurrogate())
            return start;
    }
    return shared > 0 && least[shared - 1].isHighSurrogate() ? shared - 1 : shared;
}

/// The start of its first word, which is what told a name from others so far.
static QString headOfName(const QString& name)
{
    const QString head = name.left(4);
    return head.left(std::ranges::find_if(head, [](QChar each) { return !each.isLetterOrNumber(); }) - head.begin());
}

QStringList elideApart(const QStringList& names, const std::function<QString(const QString&)>& elide)
{
    QStringList rest = names;
    QStringList heads(names.size());
    QStringList shown;
    for (const QString& name : names)
        shown << elide(name);
    for (bool hasCut = true; std::exchange(hasCut, false);) {
        QHash<QString, QList<qsizetype>> alike;
        for (qsizetype i = 0; i < shown.size(); ++i)
            alike[shown[i]] << i;
        for (const QList<qsizetype>& group : std::as_const(alike)) {
            QStringList texts;
            for (const qsizetype i : group)
                texts << rest[i];
            const qsizetype start = partingPlace(texts);
            if (start == 0)
                continue;
            hasCut = true;
            for (const qsizetype i : group) {
                heads[i] += headOfName(rest[i].left(start)) + "…";
                shown[i] = elide(heads[i] + rest[i].remove(0, start));
            }
        }
    }
    return shown;
}

} // namespace qs
