<?php
// Usage: php laravel.php URL [drain]
// Leaves the queue `emails` with 6 ready jobs, 2 scheduled, 1 running and 1 failed.
// With `drain`, it runs the ready jobs instead, and prints how many it took.
declare(strict_types=1);

namespace App\Jobs;

use Illuminate\Container\Container;
use Illuminate\Contracts\Queue\Job;
use Illuminate\Database\Capsule\Manager;
use Illuminate\Queue\DatabaseQueue;
use Illuminate\Queue\Failed\DatabaseUuidFailedJobProvider;
use Illuminate\Support\Facades\Schema;

require 'Illuminate/Database/autoload.php';
require 'Illuminate/Queue/autoload.php';

class Letter
{
    public function fire(Job $job): void
    {
        $job->delete();
    }
}

$url = $argv[1];
$manager = new Manager(Container::getInstance());
$manager->addConnection(str_starts_with($url, 'sqlite:') ? ['driver' => 'sqlite', 'database' => substr($url, 7)] : ['url' => $url]);
$queue = new DatabaseQueue($manager->getConnection(), 'jobs', 'emails', 3600);
$queue->setContainer(Container::getInstance());

if (($argv[2] ?? '') === 'drain') {
    for ($taken = 0; $job = $queue->pop(); ++$taken) {
        $job->fire();
    }
    exit("$taken\n");
}

Container::getInstance()->instance('db', $manager->getDatabaseManager());
Schema::setFacadeApplication(Container::getInstance());
foreach (['jobs', 'failed_jobs'] as $table) {
    $stub = file_get_contents("Illuminate/Queue/Console/stubs/$table.stub", true);
    eval('?>' . strtr($stub, ['{{table}}' => $table, '{{tableClassName}}' => $table]));
    (new ("Create{$table}Table"))->up();
}

for ($job = 0; $job < 8; ++$job) {
    $queue->push(Letter::class, $job === 7 ? ['file' => 'uploads/48151.csv', 'name' => 'Müller'] : '');
}
$queue->later(86400, Letter::class);
$queue->later(86400, Letter::class);
$failing = $queue->pop();
(new DatabaseUuidFailedJobProvider($manager->getDatabaseManager(), 'default', 'failed_jobs'))
    ->log('database', 'emails', $failing->getRawBody(), new \RuntimeException("mailbox full\nDETAIL: it's \"over\" quota"));
$failing->delete();
$queue->pop();
