#pragma once

#include "models/sample/sample.h"

namespace qs {

/// Takes out of a sample all text that could hold a payload, a query, a job's key or a credential.
void redactForPublic(Sample& sample);

} // namespace qs
