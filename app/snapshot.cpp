#include "app/commands.h"
#include "views/mainwindow.h"

#include <QCoreApplication>
#include <QSaveFile>

namespace qs {

int runSnapshot(const Options& options)
{
    if (options.outPath.isEmpty())
        throw Error("snapshot needs --out FILE.png");
    QSaveFile file(options.outPath);
    const auto cannotWrite = [&] { return Error(say("cannot write %1: %2", options.outPath, file.errorString())); };
    if (!file.open(QIODevice::WriteOnly))
        throw cannotWrite();

    applyTheme(options.theme.value_or(ThemeKind::Light));
    const auto fleet = startTimedWatch(options);
    MainWindow window(*fleet);
    if (!window.pageNames().contains(options.page))
        throw Error("--page takes one of " + window.pageNames().join(", "));
    window.showPage(options.page);
    window.setFixedSize((QSizeF(options.size) / window.devicePixelRatio()).toSize());
    window.show();
    finishTimedWatch(*fleet, options.watchFor);

    QCoreApplication::processEvents();
    if (!window.grab().save(&file, "PNG") || !file.commit())
        throw cannotWrite();
    return complainOfUnseen(*fleet) ? exitCouldNotSee : 0;
}

} // namespace qs
