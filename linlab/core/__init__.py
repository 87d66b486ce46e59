"""What every other part shares: arrays, input checks, certificates, results and small tools."""
