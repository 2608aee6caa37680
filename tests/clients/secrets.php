<?php
// Usage: php secrets.php URL ERROR
// After laravel.php: adds jobs of Laravel and Symfony Messenger whose secrets all have "Zq7Jx8" in them.
declare(strict_types=1);

namespace App\Jobs;

use Doctrine\DBAL\DriverManager;
use Illuminate\Container\Container;
use Illuminate\Database\Capsule\Manager;
use Illuminate\Queue\DatabaseQueue;
use Illuminate\Queue\Failed\DatabaseUuidFailedJobProvider;
use Symfony\Component\Messenger\Bridge\Doctrine\Transport\Connection;
use Symfony\Component\Messenger\Bridge\Doctrine\Transport\DoctrineTransport;
use Symfony\Component\Messenger\Envelope;
use Symfony\Component\Messenger\Stamp\ErrorDetailsStamp;
use Symfony\Component\Messenger\Transport\Serialization\PhpSerializer;

require 'Illuminate/Database/autoload.php';
require 'Illuminate/Queue/autoload.php';
require 'Doctrine/DBAL/autoload.php';
require 'Symfony/Component/Messenger/Bridge/Doctrine/autoload.php';

class Login
{
    public string $password = "Zq7Jx8 é\";s:1:\"\\ 'Zq7Jx8";
    protected array $credentials = ['a' => 'Zq7Jx8}', 'b' => ['Zq7Jx8']];
    private string $apiToken = 'Zq7Jx8';
    public string $body = '{"client_secret":"Zq7Jx8"}';
    public string $user = 'ann@example.com';
}

[, $url, $error] = $argv;
$file = str_starts_with($url, 'sqlite:') ? substr($url, 7) : null;

$manager = new Manager(Container::getInstance());
$manager->addConnection($file ? ['driver' => 'sqlite', 'database' => $file] : ['url' => $url]);
$queue = new DatabaseQueue($manager->getConnection(), 'jobs', 'logins', 3600);
$queue->setContainer(Container::getInstance());
$queue->push(new Login());
$queue->push(new Login());
$failing = $queue->pop();
(new DatabaseUuidFailedJobProvider($manager->getDatabaseManager(), 'default', 'failed_jobs'))
    ->log('database', 'logins', $failing->getRawBody(), new \RuntimeException($error));
$failing->delete();

$database = DriverManager::getConnection($file ? ['driver' => 'pdo_sqlite', 'path' => $file] : ['url' => $url]);
$transport = new DoctrineTransport(new Connection(['queue_name' => 'logins'], $database), new PhpSerializer());
$transport->setup();
$transport->send(new Envelope(new Login(), [new ErrorDetailsStamp(\RuntimeException::class, 0, $error)]));
