// libFuzzer's entry points. QUEUESCOPE_FUZZ_TARGET names the target; without it, the names are printed.
#include "models/figures/format.h"
#include "tests/fuzz/targets.h"

#include <QCoreApplication>
#include <QFile>
#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>

#include <functional>
#include <random>

static const qs::test::FuzzTarget* fuzzed = nullptr;

/// Passes each value inside it through `change`, the innermost first.
static QJsonValue withEachChanged(const QJsonValue& json, const std::function<QJsonValue(const QJsonValue&)>& change)
{
    const auto changeAll = [&](auto values) {
        for (QJsonValueRef each : values)
            each = change(withEachChanged(each, change));
        return QJsonValue(values);
    };
    return json.isArray() ? changeAll(json.toArray()) : json.isObject() ? changeAll(json.toObject()) : json;
}

// NOLINTBEGIN(readability-identifier-naming)
extern "C" size_t LLVMFuzzerMutate(uint8_t* data, size_t size, size_t room);

/// The last argument is the folder of inputs, which gets the seeds, or else one input to try again.
extern "C" int LLVMFuzzerInitialize(int* count, char*** arguments)
{
    static const QCoreApplication application(*count, *arguments);
    const auto& targets = qs::test::fuzzTargets();
    const auto target = targets.find(qgetenv("QUEUESCOPE_FUZZ_TARGET").toStdString());
    if (target == targets.end()) {
        for (const auto& each : targets)
            std::puts(each.first.c_str());
        std::exit(0);
    }
    fuzzed = &target->second;
    int number = 0;
    for (const QByteArray& seed : fuzzed->seeds()) {
        QFile file(qs::say("%1/seed-%2", QCoreApplication::arguments().back(), ++number));
        if (file.open(QIODevice::WriteOnly))
            file.write(seed);
    }
    return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size)
{
    try {
        fuzzed->read(QByteArray(reinterpret_cast<const char*>(data), static_cast<qsizetype>(size)));
    } catch (const qs::Error&) {
        return 0;
    }
    return 0;
}

/// Changed bytes are seldom still JSON, so most of the time one value in it is changed instead.
extern "C" size_t LLVMFuzzerCustomMutator(uint8_t* data, size_t size, size_t room, unsigned seed)
{
    static const QJsonArray odd = QJsonDocument::fromJson(R"([0, -1, 3, 2147483647, -2147483648, 9223372036854775807,
        -9223372036854775808, 1e300, -1e300, 1e-300, "", null, true, false, [], {}])")
                                      .array();
    std::minstd_rand random(seed);
    const auto anyOdd = [&] { return odd[static_cast<qsizetype>(random() % odd.size())]; };
    const auto parsed =
        QJsonDocument::fromJson(QByteArray(reinterpret_cast<const char*>(data), static_cast<qsizetype>(size)));
    QJsonValue whole = parsed.isArray() ? QJsonValue(parsed.array()) : QJsonValue(parsed.object());
    std::vector<QJsonValue> values;
    // A value of another type is refused at once, so numbers of the same type reach further.
    whole = withEachChanged(whole, [&](const QJsonValue& value) {
        const auto isWhole = [](const QJsonValue& number) { return number.toInteger(0) == number.toInteger(1); };
        const QJsonValue other = anyOdd();
        const bool fits = value.isDouble() && other.isDouble() && (!isWhole(value) || isWhole(other));
        return values.emplace_back(fits && random() % 20 == 0 ? other : value);
    });
    if (values.empty() || random() % 5 == 0)
        return LLVMFuzzerMutate(data, size, room);
    const QJsonValue replacement = random() % 3 == 0 ? values[random() % values.size()] : anyOdd();
    size_t place = random() % values.size();
    whole = withEachChanged(whole, [&](const QJsonValue& value) { return place-- == 0 ? replacement : value; });
    const QByteArray text = (whole.isArray() ? QJsonDocument(whole.toArray()) : QJsonDocument(whole.toObject()))
                                .toJson(QJsonDocument::Compact);
    const size_t length = std::min<size_t>(text.size(), room);
    std::copy_n(text.begin(), length, data);
    return length;
}
// NOLINTEND(readability-identifier-naming)
