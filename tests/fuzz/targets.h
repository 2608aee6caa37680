#pragma once

#include <QByteArray>
#include <QList>

#include <functional>
#include <map>
#include <string>

namespace qs::test {

struct FuzzTarget {
    /// Reads the bytes and uses the result, as the product would. It may throw an Error, and nothing else.
    std::function<void(const QByteArray&)> read;
    /// Good inputs to start from.
    std::function<QList<QByteArray>()> seeds;
};

const std::map<std::string, FuzzTarget>& fuzzTargets();

} // namespace qs::test
