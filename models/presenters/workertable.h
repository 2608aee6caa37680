#pragma once

#include "models/presenters/table.h"

namespace qs {

Table workerTable(const Sample& sample);

} // namespace qs
