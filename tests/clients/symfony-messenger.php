<?php
// Usage: php symfony-messenger.php URL [drain]
// Leaves the queue `emails` with 6 ready jobs, 2 scheduled, and 1 running, and the queue `failed` with 1.
// With `drain`, it runs the ready jobs instead, and prints how many it took.
declare(strict_types=1);

namespace App\Jobs;

use Doctrine\DBAL\DriverManager;
use Symfony\Component\Messenger\Bridge\Doctrine\Transport\Connection;
use Symfony\Component\Messenger\Bridge\Doctrine\Transport\DoctrineTransport;
use Symfony\Component\Messenger\Envelope;
use Symfony\Component\Messenger\Stamp\DelayStamp;
use Symfony\Component\Messenger\Transport\Serialization\PhpSerializer;

require 'Doctrine/DBAL/autoload.php';
require 'Symfony/Component/Messenger/Bridge/Doctrine/autoload.php';

class Letter
{
}

$url = $argv[1];
$database = DriverManager::getConnection(
    str_starts_with($url, 'sqlite:') ? ['driver' => 'pdo_sqlite', 'path' => substr($url, 7)] : ['url' => $url]
);
$transport = fn (string $name): DoctrineTransport => new DoctrineTransport(
    new Connection(['queue_name' => $name], $database),
    new PhpSerializer()
);
$emails = $transport('emails');

if (($argv[2] ?? '') === 'drain') {
    for ($taken = 0; $messages = $emails->get(); ++$taken) {
        $emails->ack($messages[0]);
    }
    exit("$taken\n");
}

$emails->setup();
for ($message = 0; $message < 10; ++$message) {
    $emails->send(new Envelope(new Letter(), $message < 8 ? [] : [new DelayStamp(86_400_000)]));
}
[$failing] = $emails->get();
$emails->get();
$transport('failed')->send($failing);
$emails->reject($failing);
