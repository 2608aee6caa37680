#pragma once

#include "tests/support/suite.h"

namespace qs::test {

/// Each prints its figures.
void measureStartAndActions();
void measureCapacity();
void measureDepth();
void measureDistant();
void measureFreeze();
void measureJobs();
void measureSharedServe();
void measureServerTime();
void measureOtherStores();
void measureManyQueues();
void measureQueueTable();
void measureDayOfHistory(int queues);
void measureIdleWindow();
void measureSilence();

/// The part of a process that `measureStartAndActions` starts.
int showFirstChart(const QString& url);

inline double percentile(std::vector<double> values, double share)
{
    std::sort(values.begin(), values.end());
    return values.at(static_cast<size_t>(share * static_cast<double>(values.size() - 1)));
}

} // namespace qs::test
