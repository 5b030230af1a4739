"""HAR recordings. No recorded value is sent, and none is kept unless examples are asked for."""
