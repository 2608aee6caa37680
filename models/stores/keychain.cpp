#include "models/stores/keychain.h"

#include "models/stores/result.h"

#include <QCoreApplication>
#include <QDeadlineTimer>
#include <QThread>
#include <QTimer>
#include <qt6keychain/keychain.h>

#include <functional>
#include <future>
#include <stop_token>

namespace qs {

static constexpr auto keychainService = "queuescope";

QString readKeychain(const QString& source, const std::stop_token& stop)
{
    const auto promise = std::make_shared<std::promise<QString>>();
    auto password = promise->get_future();
    // QtKeychain works on the main thread only.
    QTimer::singleShot(0, qApp, [promise, source] {
        auto* job = new QKeychain::ReadPasswordJob(keychainService);
        job->setKey(source);
        QObject::connect(job, &QKeychain::Job::finished, [promise, job] {
            if (job->error() == QKeychain::NoError)
                promise->set_value(job->textData());
            else
                promise->set_exception(
                    std::make_exception_ptr(ConnectionError("no password from the keychain: " + job->errorString())));
        });
        job->start();
    });
    // The user may have to unlock it.
    const QDeadlineTimer deadline(2min);
    while (password.wait_for(20ms) != std::future_status::ready) {
        if (stop.stop_requested() || deadline.hasExpired())
            throw ConnectionError("the keychain does not answer");
        if (QThread::currentThread() == qApp->thread())
            QCoreApplication::processEvents();
    }
    return password.get();
}

void writeKeychain(const QString& source, const QString& password, QObject* context,
                   std::function<void(const QString&)> done)
{
    QKeychain::Job* job = nullptr;
    if (password.isEmpty()) {
        job = new QKeychain::DeletePasswordJob(keychainService);
    } else {
        auto* write = new QKeychain::WritePasswordJob(keychainService);
        write->setTextData(password);
        job = write;
    }
    job->setKey(source);
    QObject::connect(job, &QKeychain::Job::finished, context, [job, done = std::move(done)] {
        done(job->error() == QKeychain::NoError ? QString() : "the keychain failed: " + job->errorString());
    });
    job->start();
}

} // namespace qs
