# Usage: ruby lab.rb delayed-job URL install|worker|producer KNOBS
# The fault lab's application on delayed_job. It takes the same knobs as lab.mjs.
require 'erb'
require 'json'
require 'active_record'
require 'delayed_job_active_record'

_system, url, role, KNOBS = ARGV
ActiveRecord::Base.establish_connection(url: url.sub(/^mysql:/, 'mysql2:'), pool: 12, reconnect: true)

def knobs
  $knobs = JSON.parse(File.read(KNOBS))
rescue JSON::ParserError
  $knobs
end

module ShopJob
  def perform
    database = ActiveRecord::Base.connection
    database.execute("SELECT sum(total) FROM orders WHERE customer = #{customer}")
    database.execute("UPDATE orders SET total = total + 1 WHERE id = #{order}")
    sleep(0.06 + rand * 0.08)
    fault = knobs[self.class.name.delete_suffix('Job').downcase] || knobs['every']
    return if fault.nil? || rand >= fault.fetch('share', 1)

    database.transaction do
      fault.fetch('sql', []).each { |statement| database.execute(statement) }
      sleep(fault.fetch('hold', 0) / 1000.0)
    end
    sleep(fault.fetch('sleep', 0) / 1000.0)
    raise fault['error'].sample.gsub('#') { rand(250) } if fault['error']
  end
end

MailJob = Struct.new(:order, :customer) { include ShopJob }
InvoiceJob = Struct.new(:order, :customer) { include ShopJob }
ReportJob = Struct.new(:order, :customer) { include ShopJob }
KINDS = { 'mail' => MailJob, 'invoice' => InvoiceJob, 'report' => ReportJob }.freeze

def again_and_again
  loop do
    yield
  rescue StandardError
    sleep 0.5
  end
end

if role == 'install'
  ActiveRecord::Migration.verbose = false
  template = Gem.find_files('generators/delayed_job/templates/migration.rb').first
  eval ERB.new(File.read(template)).result_with_hash(migration_version: '[6.1]')
  CreateDelayedJobs.migrate(:up)
  exit
end

$stdout.puts 'started'
$stdout.flush
if role == 'worker'
  threads = Array.new(knobs.fetch('slots', 4)) do |n|
    worker = Delayed::Worker.new(quiet: true).tap { |each| each.name = "worker-#{Process.pid}-#{n}" }
    Thread.new { again_and_again { sleep 0.3 if worker.work_off(1).sum.zero? } }
  end
  threads.each(&:join)
end

owed = Hash.new(0)
again_and_again do
  knobs.slice('usual', 'extra').each do |name, stream|
    owed[name] += stream['rate'] / 10.0
    while owed[name] >= 1
      owed[name] -= 1
      Delayed::Job.enqueue(KINDS[stream['kind'] || KINDS.keys.sample].new(1 + rand(200_000), rand(20_000)), queue: 'default')
    end
  end
  sleep 0.1
end
