#include "tests/lab/labcase.h"

#include "tests/support/programs.h"

#include <QJsonDocument>
#include <QRegularExpression>
#include <toml++/toml.h>

namespace qs::test {

namespace {

QString labText(const toml::table& table, const char* key)
{
    return QString::fromStdString(table[key].value_or(std::string()));
}

QJsonObject labKnobs(const toml::table& table, const char* key)
{
    return QJsonDocument::fromJson(labText(table, key).toUtf8()).object();
}

LabCase labCaseFrom(const toml::table& table)
{
    LabCase read{.name = labText(table, "name"),
                 .system = labText(table, "system"),
                 .isHeldOut = table["held_out"].value_or(false),
                 .knownMiss = labText(table, "miss"),
                 .isCold = table["cold"].value_or(false),
                 .isPooled = table["pooled"].value_or(false),
                 .isHeavy = table["heavy"].value_or(false),
                 .orders = table["orders"].value_or(200'000),
                 .setup = labText(table, "setup"),
                 .before = labKnobs(table, "before")};
    for (size_t i = 0; table["says"][i]; ++i)
        read.says << QString::fromStdString(table["says"][i].value_or(std::string()));
    for (size_t i = 0; const toml::table* step = table["steps"][i].as_table(); ++i) {
        read.steps.push_back({Seconds((*step)["at"].value_or(0.0)), labKnobs(*step, "knobs"), labText(*step, "sql"),
                              labText(*step, "who"), (*step)["copies"].value_or(1), (*step)["pooled"].value_or(false),
                              labText(*step, "worker"), labText(*step, "pooler")});
    }
    return read;
}

} // namespace

std::vector<LabCase> selectedLabCases()
{
    const QRegularExpression wanted(qEnvironmentVariable("QUEUESCOPE_LAB_CASES"));
    std::vector<LabCase> cases;
    for (const char* file : {"tests/lab/faults.toml", "tests/lab/healthy.toml"}) {
        const toml::table all = toml::parse(readFile(sourcePath(file)).toStdString());
        for (size_t i = 0; const toml::table* table = all["case"][i].as_table(); ++i) {
            LabCase each = labCaseFrom(*table);
            if (((each.isHeldOut ? "held-out/" : "tuned/") + each.name).contains(wanted))
                cases.push_back(std::move(each));
        }
    }
    return cases;
}

} // namespace qs::test
