"""What a pool's members are made from."""
