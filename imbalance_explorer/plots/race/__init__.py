"""The figures of remedies raced side by side. They are built once and then fed."""
