#pragma once

#include "tests/lab/labcase.h"
#include "tests/scorecard/recording.h"

namespace qs::test {

/// Starts a server and the application, watches them as the window does, and plays the case's steps.
Recording runInLab(const LabCase& labCase);

} // namespace qs::test
