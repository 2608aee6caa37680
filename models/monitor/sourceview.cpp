#include "models/monitor/sourceview.h"

#include <algorithm>

namespace qs {

const Alert* SourceView::alert(const QString& id) const
{
    const auto all = allAlerts();
    const auto found = std::find_if(all.begin(), all.end(),
                                    [&](const Alert* each) { return id.startsWith(each->rule) && each->id() == id; });
    return found == all.end() ? nullptr : *found;
}

} // namespace qs
