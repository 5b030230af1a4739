"""What collections and recordings share: they hold sample requests, and describe nothing."""
