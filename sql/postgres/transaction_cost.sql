-- Server time since this transaction began, which leaves out the network.
SELECT extract(epoch FROM clock_timestamp() - now()) AS seconds, extract(epoch FROM now()) AS began
