#include "models/presenters/fuzzymatch.h"

#include <QStringList>

namespace qs {

static std::optional<int> wordScore(const QString& word, const QString& title, const QString& context)
{
    const auto startsWord = [&](qsizetype at) { return at == 0 || !title[at - 1].isLetterOrNumber(); };
    std::optional<int> best;
    for (qsizetype at = -1; (at = title.indexOf(word, at + 1, Qt::CaseInsensitive)) >= 0;)
        best = std::max(best.value_or(0), at == 0 ? 800 : startsWord(at) ? 700 : 500);
    if (best)
        return best;
    if (context.contains(word, Qt::CaseInsensitive))
        return 400;
    int score = 300;
    qsizetype next = 0;
    for (const QChar letter : word) {
        const qsizetype at = title.indexOf(letter, next, Qt::CaseInsensitive);
        if (at < 0)
            return std::nullopt;
        score -= at == next || startsWord(at) ? 0 : 20;
        next = at + 1;
    }
    return score;
}

std::optional<int> fuzzyScore(const QString& typed, const QString& title, const QString& context)
{
    const QString words = typed.simplified();
    int total = title.compare(words, Qt::CaseInsensitive) == 0 ? 1000 : 0;
    for (const QString& word : words.split(' ', Qt::SkipEmptyParts)) {
        const auto score = wordScore(word, title, context);
        if (!score)
            return std::nullopt;
        total += *score;
    }
    return total;
}

} // namespace qs
