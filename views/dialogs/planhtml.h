#pragma once

#include "models/plans/plan.h"

namespace qs {

/// Rich text in which everything from the server is escaped.
QString planHtml(const Plan& plan);
QString resultHtml(const Result& result);

} // namespace qs
