#include "models/presenters/csv.h"

#include "models/figures/format.h"

#include <QRegularExpression>

namespace qs {

QString csvField(const QString& text)
{
    static const QRegularExpression formula(R"(^\s*[=+\-@]|^[\t\r])");
    return say("\"%1%2\"", text.contains(formula) ? "'" : "", QString(text).replace('"', "\"\""));
}

} // namespace qs
