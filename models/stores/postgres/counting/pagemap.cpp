#include "models/stores/postgres/counting/pagemap.h"

#include "models/figures/format.h"
#include "models/text/sqltext.h"

#include <cmath>

namespace qs {

namespace {

constexpr int coldPlace = 3;

/// Neighbouring pages with the same content.
struct PageRun {
    qint64 first;
    qint64 end;
    int content;
};

void appendRun(std::vector<PageRun>& runs, PageRun run)
{
    if (run.first >= run.end)
        return;
    if (!runs.empty() && runs.back().content == run.content)
        runs.back().end = run.end;
    else
        runs.push_back(run);
}

} // namespace

void PageMap::mark(Content content, qint64 first, qint64 end)
{
    // Waiting rows are sampled, and so can be missed once or twice where they are thin.
    const int until = m_surveys + (content == Waiting ? 4 : 2);
    for (qint64 zone = std::max<qint64>(first, 0) / zonePages; zone * zonePages < end; ++zone)
        m_zones[zone][content] = until;
}

void PageMap::extendPastNewRows(const std::vector<PagePiece>& pieces, const std::set<size_t>& withNewRows)
{
    qint64 newPages = 0;
    for (size_t place = 0; place < pieces.size(); ++place) {
        const qint64 end = pieces[place].stripeEnd();
        const bool hasNewRows = withNewRows.contains(place);
        newPages += hasNewRows ? pieces[place].stripePages : 0;
        if (place + 1 < pieces.size() && pieces[place + 1].stripeFirst == end)
            continue;
        if (hasNewRows)
            mark(New, end, end + newPages);
        newPages = 0;
    }
}

void PageMap::include(const PageMap& other)
{
    for (const auto& [zone, until] : other.m_zones) {
        if (std::max(until[Running], until[New]) >= other.m_surveys)
            mark(New, zone * zonePages, zone * zonePages + 1);
    }
}

QStringList pieceParameters(const std::vector<PagePiece>& pieces, std::optional<int> placesOnPage)
{
    QStringList firsts;
    QStringList ends;
    for (const PagePiece& piece : pieces) {
        firsts << QString::number(piece.first);
        ends << QString::number(piece.first + piece.pages);
    }
    QStringList places;
    for (int offset = 1; offset <= placesOnPage.value_or(0); ++offset)
        places << say("(P,%1)", offset);
    QStringList parameters{'{' + firsts.join(',') + '}', '{' + ends.join(',') + '}'};
    return placesOnPage ? parameters << arrayParameter(places) : parameters;
}

std::vector<PagePiece> PageMap::plan(qint64 tablePages, Allowance allowance, QRandomGenerator& random)
{
    ++m_surveys;
    std::erase_if(m_zones, [&](const auto& zone) {
        return *std::max_element(zone.second.begin(), zone.second.end()) < m_surveys;
    });

    std::vector<PageRun> runs;
    qint64 done = 0;
    for (const auto& [zone, until] : m_zones) {
        const qint64 first = std::min(zone * zonePages, tablePages);
        const auto content = std::find_if(until.begin(), until.end(), [&](int survey) { return survey >= m_surveys; });
        appendRun(runs, {done, first, coldPlace});
        done = std::min(first + zonePages, tablePages);
        appendRun(runs, {first, done, static_cast<int>(content - until.begin())});
    }
    appendRun(runs, {done, tablePages, coldPlace});

    std::array<qint64, 4> pages{};
    for (const PageRun& run : runs)
        pages[run.content] += run.end - run.first;
    const qint64 forRunning = std::min(pages[Running], allowance.recent / 2);
    const std::array<qint64, 4> allowed{forRunning, allowance.recent - forRunning, allowance.waiting, allowance.cold};

    std::vector<PagePiece> pieces;
    for (const PageRun& run : runs) {
        if (allowed[run.content] <= 0)
            continue;
        const qint64 stride = (pages[run.content] + allowed[run.content] - 1) / allowed[run.content];
        const qint64 step = stride == 1 ? zonePages : stride;
        for (qint64 first = run.first; first < run.end; first += step) {
            const qint64 length = std::min(step, run.end - first);
            pieces.push_back(stride == 1 ? PagePiece{first, length, first, length}
                                         : PagePiece{first + random.bounded(length), 1, first, length});
        }
    }
    return pieces;
}

PageEstimate estimateFromPieces(const std::vector<PagePiece>& pieces, const std::map<size_t, qint64>& found)
{
    const auto density = [&](size_t place) {
        const auto rows = found.find(place);
        return rows == found.end() ? 0 : static_cast<double>(rows->second) / static_cast<double>(pieces[place].pages);
    };
    const auto unread = [&](size_t place) { return pieces[place].weight() * (pieces[place].weight() - 1); };

    PageEstimate estimate;
    double variance = 0;
    double densest = 0;
    for (const auto& [place, rows] : found) {
        estimate.seen += rows;
        estimate.total += static_cast<double>(rows) * pieces[place].weight();
        densest = std::max(densest, density(place));
        // A stripe is taken to vary within itself as much as it differs from its neighbours. Each pair counts once.
        if (place + 1 < pieces.size())
            variance += std::pow(density(place) - density(place + 1), 2) * (unread(place) + unread(place + 1)) / 4;
        if (place > 0 && !found.contains(place - 1))
            variance += std::pow(density(place), 2) * (unread(place) + unread(place - 1)) / 4;
    }
    // A run of rows shorter than a stripe can lie between two sampled pages, and leaves no trace in the variance.
    qint64 widestGap = 0;
    for (const PagePiece& piece : pieces)
        widestGap = std::max(widestGap, piece.stripePages - piece.pages);
    estimate.margin = 4 * std::sqrt(variance) + densest * static_cast<double>(widestGap);
    return estimate;
}

} // namespace qs
