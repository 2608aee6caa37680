// libFuzzer's entry points. QUEUESCOPE_FUZZ_TARGET names the target; without it, the names are printed.
#include "models/figures/format.h"
#include "tests/fuzz/targets.h"

#include <QCoreApplication>
#include <QFile>
#include <nlohmann/json.hpp>

#include <random>

static const qs::test::FuzzTarget* fuzzed = nullptr;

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
    using nlohmann::json;
    static const json odd = json::parse(R"([0, -1, 3, 2147483647, -2147483648, 9223372036854775807,
        -9223372036854775808, 1e300, -1e300, 1e-300, "", null, true, false, [], {}])");
    std::minstd_rand random(seed);
    json whole = json::parse(data, data + size, nullptr, false);
    if (!whole.is_structured() || random() % 5 == 0)
        return LLVMFuzzerMutate(data, size, room);
    std::vector<json*> values{&whole};
    for (size_t i = 0; i < values.size(); ++i) {
        for (auto inner = values[i]->begin(); values[i]->is_structured() && inner != values[i]->end(); ++inner)
            values.push_back(&*inner);
    }
    // A value of another type is refused at once, so numbers of the same type reach further.
    for (json* value : values) {
        const json& other = odd[random() % odd.size()];
        if (random() % 20 == 0 && value->is_number() && other.is_number() &&
            (value->is_number_float() || !other.is_number_float()))
            *value = other;
    }
    json replacement = random() % 3 == 0 ? *values[random() % values.size()] : odd[random() % odd.size()];
    *values[random() % values.size()] = std::move(replacement);
    const std::string text = whole.dump();
    std::copy_n(text.begin(), std::min(text.size(), room), data);
    return std::min(text.size(), room);
}
// NOLINTEND(readability-identifier-naming)
