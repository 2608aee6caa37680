<?php
// Usage: php symfony-messenger.php URL [drain]
// Leaves the queue `emails` with 6 ready jobs, 2 scheduled, and 1 running, and the failure transport `dead` with 1.
// With `drain`, it runs the ready jobs instead, and prints how many it took.
declare(strict_types=1);

namespace App\Jobs;

use Doctrine\DBAL\DriverManager;
use Symfony\Component\Messenger\Bridge\Doctrine\Transport\Connection;
use Symfony\Component\Messenger\Bridge\Doctrine\Transport\DoctrineTransport;
use Symfony\Component\Messenger\Envelope;
use Symfony\Component\Messenger\Stamp\DelayStamp;
use Symfony\Component\Messenger\Stamp\ErrorDetailsStamp;
use Symfony\Component\Messenger\Stamp\SentToFailureTransportStamp;
use Symfony\Component\Messenger\Transport\Serialization\PhpSerializer;

require 'Doctrine/DBAL/autoload.php';
require 'Symfony/Component/Messenger/Bridge/Doctrine/autoload.php';

class Letter
{
    public function __construct(public array $fields)
    {
    }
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
    $letter = new Letter($message === 7 ? ['file' => 'uploads/48151.csv', 'name' => 'Müller'] : []);
    $emails->send(new Envelope($letter, $message < 8 ? [] : [new DelayStamp(86_400_000)]));
}
[$failing] = $emails->get();
$emails->get();
$transport('dead')->send($failing->with(
    new ErrorDetailsStamp('RuntimeException', 0, 'an earlier error'),
    new ErrorDetailsStamp('RuntimeException', 0, "mailbox full\nDETAIL: it's \"over\" quota"),
    new SentToFailureTransportStamp('emails')
));
$emails->reject($failing);
