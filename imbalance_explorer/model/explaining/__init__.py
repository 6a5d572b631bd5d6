"""Why an ensemble scores as it does. It is only ever asked for scores, so any member will do."""
