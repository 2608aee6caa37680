#pragma once

#include <QRandomGenerator>
#include <QStringList>

#include <array>
#include <map>
#include <optional>
#include <set>
#include <vector>

namespace qs {

/// Pages that are read together, and the stripe of the table that they stand for.
struct PagePiece {
    qint64 first = 0;
    qint64 pages = 0;
    qint64 stripeFirst = 0;
    qint64 stripePages = 0;

    qint64 stripeEnd() const { return stripeFirst + stripePages; }
    double weight() const { return static_cast<double>(stripePages) / static_cast<double>(pages); }
};

/// Remembers where in a large table the unfinished and the new rows lie. They are few among the finished ones, and lie
/// close together, so reading those places closely tells more than a far larger sample of the whole table.
class PageMap
{
public:
    /// In the order of their claim to be read whole.
    enum Content { Running, New, Waiting };
    static constexpr qint64 zonePages = 8;

    /// Notes that such rows lie in these pages, or soon may. It holds for the next few surveys.
    void mark(Content content, qint64 first, qint64 end);

    /// New rows at the very end of a stretch that was read may go on past it, so as many pages again are marked.
    /// `withNewRows` names pieces by their place in the list.
    void extendPastNewRows(const std::vector<PagePiece>& pieces, const std::set<size_t>& withNewRows);

    /// Marks as new the places where the other has running or new rows.
    void include(const PageMap& other);

    struct Allowance {
        /// Pages to read where running or new rows lie, where waiting ones do, and everywhere else.
        qint64 recent = 0;
        qint64 waiting = 0;
        qint64 cold = 0;
    };
    /// The next survey, in page order. A kind of place with no allowance is left out; one that is larger than its
    /// allowance gives one random page of each stripe.
    std::vector<PagePiece> plan(qint64 tablePages, Allowance allowance, QRandomGenerator& random);

private:
    /// By zone: the last survey for which each content is expected there.
    std::map<qint64, std::array<int, 3>> m_zones;
    int m_surveys = 0;
};

/// The parameters of sql/postgres/survey_rows_14.sql, or with the places to try on each page, of survey_rows_13.sql.
QStringList pieceParameters(const std::vector<PagePiece>& pieces, std::optional<int> placesOnPage);

struct PageEstimate {
    /// The rows that were really seen.
    qint64 seen = 0;
    double total = 0;
    /// The truth lies within this much of the total.
    double margin = 0;
};

/// From the rows found in each piece, by its place among them. Pieces that are not named had none.
PageEstimate estimateFromPieces(const std::vector<PagePiece>& pieces, const std::map<size_t, qint64>& found);

} // namespace qs
