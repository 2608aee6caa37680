#include "models/monitor/savedsecrets.h"

#include "models/alerts/registry.h"
#include "models/monitor/fleet.h"
#include "models/stores/keychain.h"
#include "models/threads/failures.h"

#include <QPointer>
#include <QRandomGenerator>

#include <array>

namespace qs {

namespace {

void fetchSecret(Secret& secret, const std::stop_token& stop)
{
    if (secret.keychainEntry.isEmpty() || !secret.text.isEmpty())
        return;
    const auto failure = failureOf([&] { secret.text = readKeychain(secret.keychainEntry, stop); });
    secret.keychainError =
        failure ? say("cannot read \"%1\" (%2). The keychain needs an unlocked desktop session of this account; "
                      "elsewhere, name an environment variable",
                      secret.keychainEntry, *failure)
                : QString();
}

std::vector<Secret*> secretsIn(Config& config)
{
    std::vector<Secret*> all{&config.serve.token, &config.serve.wallToken, &config.serve.metricsToken};
    for (Webhook& webhook : config.notices.webhooks)
        all.insert(all.end(), {&webhook.url, &webhook.routingKey});
    return all;
}

QSet<QString> keychainEntriesIn(Config config)
{
    QSet<QString> entries;
    for (const Secret* secret : secretsIn(config))
        entries << secret->keychainEntry;
    entries.remove({});
    return entries;
}

void deleteKeychainEntries(const QSet<QString>& entries, QObject* context)
{
    for (const QString& entry : entries)
        writeKeychain(entry, {}, context, [](const QString&) {});
}

} // namespace

Config withKeychainSecrets(Config config)
{
    for (Secret* secret : secretsIn(config))
        fetchSecret(*secret, {});
    return config;
}

std::unique_ptr<Thread> requestSecrets(std::vector<Webhook> webhooks,
                                       std::function<void(const std::vector<Webhook>&)> answer)
{
    return std::make_unique<Thread>(
        [webhooks = std::move(webhooks), answer = std::move(answer)](const std::stop_token& stop,
                                                                     const Thread::Post& post) {
            std::vector<Webhook> fetched = webhooks;
            for (Webhook& webhook : fetched) {
                fetchSecret(webhook.url, stop);
                fetchSecret(webhook.routingKey, stop);
            }
            post([answer, fetched] { answer(fetched); });
        },
        Thread::Reads);
}

std::unique_ptr<Thread> requestSecret(Secret secret, std::function<void(const Secret&)> answer)
{
    return requestSecrets({{.url = std::move(secret)}},
                          [answer = std::move(answer)](const std::vector<Webhook>& all) { answer(all.front().url); });
}

QString newToken()
{
    std::array<quint32, 6> words{};
    QRandomGenerator::system()->fillRange(words.data(), std::ssize(words));
    QString token;
    for (const quint32 word : words)
        token += QString::number(word, 16).rightJustified(8, '0');
    return token;
}

Secret newKeychainSecret(const QString& label, const QString& text)
{
    // A new entry, so that the old one still holds if the file cannot be saved.
    return {.text = text, .keychainEntry = label + '-' + newToken().left(8)};
}

void saveWithSecrets(Fleet& fleet, std::vector<Secret> secrets, const std::function<void(ConfigEditor&)>& edit,
                     QObject* context, const std::function<void(const QString&)>& done)
{
    const QSet<QString> before = keychainEntriesIn(fleet.config());
    std::erase_if(secrets, [&](const Secret& each) {
        return each.keychainEntry.isEmpty() || before.contains(each.keychainEntry);
    });
    if (secrets.empty()) {
        const auto failure = failureOf([&] {
            ConfigEditor editor(fleet.config().path);
            edit(editor);
            fleet.adopt(editor.save(defaultRuleBook()));
        });
        deleteKeychainEntries(before - keychainEntriesIn(fleet.config()), &fleet);
        return done(failure.value_or(QString()));
    }
    const Secret next = secrets.back();
    secrets.pop_back();
    const auto finish = [&fleet, next, done, alive = QPointer(context)](const QString& error) {
        if (!error.isEmpty())
            deleteKeychainEntries({next.keychainEntry}, &fleet);
        if (alive)
            done(error);
    };
    writeKeychain(next.keychainEntry, next.text, &fleet,
                  [&fleet, secrets, edit, finish, alive = QPointer(context)](const QString& error) {
                      if (error.isEmpty() && alive)
                          saveWithSecrets(fleet, secrets, edit, &fleet, finish);
                      else
                          finish(say("%1. A secret is never written to a file, so unlock or install a keychain, or "
                                     "choose \"In a variable\".",
                                     error));
                  });
}

} // namespace qs
