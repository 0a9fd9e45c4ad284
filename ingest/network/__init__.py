"""Getting bytes from other machines, politely and through faults."""
